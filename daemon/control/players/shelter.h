// Sums what comes through walls and what comes round them, for a sound with its own rolloff.
#pragma once

#include "daemon/acoustics/trace.h"
#include "daemon/model/shade.h"
#include "daemon/model/traits.h"

// What the tracer last found between a player and one listener.
typedef struct {
    Shade shade;
    float through, round; // the two parts' gains at 1 kHz
    bool is_hidden;
    uint64_t stamp; // the passage's; 0 if it has none
} Shelter;

Shelter shelter_from(const Passage *passage, const Rolloff *rolloff);
