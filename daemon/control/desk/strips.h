// Strips: buses and speakers, which each run a chain of effects.
#pragma once

#include "daemon/control/things/things.h"
#include "daemon/model/traits.h"

typedef struct {
    Thing thing;
    uint32_t engine_number; // that the next two speak of
    // For each output, the latest that was lent, which stays alive until the next is.
    const ChainTraits *chains[OUTPUTS_MAX];
    bool is_stale[OUTPUTS_MAX]; // its plug-ins are to be replaced
    bool has_lines;
    bool is_waiting; // for an instance to be made
} Strip;

// Lends each output that has the strip its chain, if that has changed. An instance that stays in it
// keeps its tail. If one must be made and that is slow, the whole change waits for it. `effects`
// may be NULL.
void strip_lend_chains(Strip *strip, const Setting *effects);

// Lends each of those a line in which its inputs can wait for each other, if any plug-in has a
// latency. An output's speakers share the first one's.
void strip_lend_lines(Strip *strip);

// Replaces every plug-in's instance, which is the only way to end its tail.
void strips_renew_plugins(Tree *tree);

// The instances of that edition of an effect that strips have lent. The array holds references.
GPtrArray *strips_instances(Tree *tree, uint32_t edition);
