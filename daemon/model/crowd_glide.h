// One glide for thousands of emitters, as a wildcard or a sound's key gives. It is lent to the
// engine.
#pragma once

#include "daemon/model/command.h"

typedef struct {
    GlideTarget target;
    Move move;
    uint32_t words;
    uint64_t slots[]; // a bit for each emitter that has yet to take it
} CrowdGlide;

// A pitch cannot wait, since even an emitter that is out of range keeps time by it.
static inline bool crowd_may_take(const Command *command)
{
    return command->type == COMMAND_GLIDE && command->which < GLIDE_STOP &&
           command->which != GLIDE_PITCH;
}
