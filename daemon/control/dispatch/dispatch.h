// From messages to their effects, at the timeline's `now`.
#pragma once

#include "daemon/control/things/things.h"

// Applies a bundle whole, or refuses it.
bool dispatch(Tree *tree, const Message *messages, int count, const Cause *cause);
// The same for a bundle that has just arrived, and is meant for at once.
bool dispatch_now(Tree *tree, const Message *messages, int count, const Cause *cause);

// Fires the timers that are due, and moves `now` up to `present`, as far as a slice allows.
void dispatch_timers(Tree *tree, Frame present);
