// How an output's listener hears one emitter: every formula of level, direction and speed.
#pragma once

#include "daemon/engine/emitters.h"
#include "daemon/engine/view.h"
#include "daemon/engine/voices.h"

typedef struct {
    Sounding sound;
    int32_t step;
    bool is_away;       // beyond its max_distance
    bool changes_speed; // with time, or with something other than the listener's movement
    float shared_gain;
    float factors[FACTOR_COUNT];
} Hearing;

// In the engine's current view.
void hear(Output *output, Emitter *emitter, Hearing *hearing);

// Just the part of that which comes from its tags, its ambience's share and its buses.
float hear_shared_gain(Output *output, const EmitterTraits *traits);

// How much of its weight an ambience's emitter leaves it: none once it has ended, and less as it
// stops, so that those below it come up in step. `*limit` gets what its curves allow.
float hear_presence(Output *output, const Emitter *emitter, int layer, float *limit);
