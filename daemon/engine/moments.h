// Moves the engine through time: each batch of commands on its frame, and a tick at each segment.
// Batches come in order of time, so one that is not yet due just waits in the queue.
#pragma once

#include "daemon/engine/engine.h"

// Applies what is due up to and including `frame`, which becomes the moment.
void moments_run(Engine *engine, Frame frame);

// Closes every moment before `frame`, so that the frames before it can be mixed.
void moments_pass(Engine *engine, Frame frame);
