// Strips: buses and speakers, which each run a chain of effects.
#pragma once

#include "daemon/control/things/things.h"
#include "daemon/model/traits.h"

typedef struct {
    Thing thing;
    uint32_t engine_number;   // that the next two speak of
    const ChainTraits *chain; // the latest that was lent, which stays alive until the next is
    bool has_line;
    bool is_waiting; // for an instance to be made
} Strip;

// Lends its chain if that has changed. An instance that stays in it keeps its tail. If one must be
// made and that is slow, the whole change waits for it. `effects` may be NULL.
void strip_lend_chain(Strip *strip, const Setting *effects, uint32_t slot);

// Lends it a line in which its inputs can wait for each other, if any plug-in has a latency. All
// speakers share the first one's.
void strip_lend_line(Strip *strip);
