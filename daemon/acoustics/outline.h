// A plan of the level, for a map seen from above.
#pragma once

#include "daemon/acoustics/level.h"
#include "daemon/acoustics/trace.h"

// Where the level plane at `height` cuts the enabled geometry: the longest segments, longest
// first. Returns how many. It visits every triangle, so it is not for every frame.
size_t outline_cut(const Level *level, double height, OutlineSegment *segments, size_t capacity);
