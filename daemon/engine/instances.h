// `max_instances`: the emitters of each sound that have not been stopped, and which makes way.
#pragma once

#include "daemon/engine/emitter.h"

// Oldest first, in a ring.
typedef struct Instances {
    Emitter *oldest;
    uint32_t count;
} Instances;

// A start joins its sound's. If that leaves over `most`, unless that is 0, it waits to be judged.
void instances_join(Engine *engine, Emitter *emitter, uint32_t most);
// It may have left already.
void instances_leave(Emitter *emitter);

// Stops the least audible until a start that waits is within its limit. Call it once all the
// commands that say where and how loud that is have come.
void instances_judge(Engine *engine, Emitter *emitter);
