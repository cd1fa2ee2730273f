// Moves the engine through time: each batch of commands on its frame, and a tick at each segment.
//
// The control thread keeps the long schedule, and sends a batch only shortly before its time. It
// waits here, so that commands for now can pass it.
#pragma once

#include "daemon/engine/engine.h"

typedef struct {
    Frame frame;
    uint64_t serial;
    Command command;
} Pending;

typedef struct {
    Pending *heap; // the earliest on top
    int count;
    uint64_t serial;
    int64_t budget; // commands that this period may still take from the queue
} Timeline;

enum { PENDING_MAX = 16384 };

// Applies what is due up to and including `frame`, which becomes the moment.
void timeline_run(Engine *engine, Frame frame);

// Closes every moment before `frame`, so that the frames before it can be mixed.
void timeline_pass(Engine *engine, Frame frame);
