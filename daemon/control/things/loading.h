// The wait for a file that is not yet in memory.
//
// A start never holds up other messages. Its emitter exists at once, as `loading`, and all that
// one batch started begin together when the last of their files has arrived.
#pragma once

#include "daemon/control/things/things.h"

// If one start of the batch so far must wait, this makes them all wait.
void loading_hold_batch(Tree *tree);
// Tells the sound's row when this sample has arrived. It holds back /server/sync until then.
void loading_await(Thing *sound, Sample *sample);
// For a new engine, in which every player is started again.
void loading_cancel(Tree *tree);
