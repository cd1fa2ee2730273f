// The sounds that follow one another on an emitter: its first, and those of `next` and `queue`.
#pragma once

#include "daemon/engine/parts/performance.h"

// It must have the room. With `replaces`, it is in place of all that were to follow.
void followers_add(Performance *performance, Follower follower, bool replaces);
void followers_clear(Performance *performance);
// Has the joint worked out anew from now on, as after a pause or a seek.
void followers_reconsider(Performance *performance);

// Works out the joint, readies the present sound for it, and says when the next step is due.
Frame followers_plan(Performance *performance);
// Starts the first follower, or makes it the present sound.
void followers_step(Performance *performance);

// Starts the present sound anew, `skip` frames in.
void followers_start_present(Performance *performance, double skip);
