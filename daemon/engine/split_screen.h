// Several listeners on one output. A sound is heard once: as loud as for the one that hears it
// loudest, and from where that one hears it.
#pragma once

#include "daemon/engine/hearing.h"

// `metre` is in the world's units.
void split_screen_merge(const Hearing *each, int count, float metre, Hearing *merged);
