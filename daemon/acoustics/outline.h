// A plan of the level, for a map seen from above.
#pragma once

#include "daemon/acoustics/obstacle.h"

// See tracer_outline().
size_t outline_cut(const Level *level, double height, OutlineSegment *segments, size_t capacity);
