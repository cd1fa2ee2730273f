// How wide the space is that a route passes through, in one plane.
#pragma once

#include "daemon/acoustics/level.h"

// In metres. A gap this wide takes nothing from a sound, and none is measured as wider.
#define GAP_WIDE 0.5

enum { STRETCH_POINTS_MAX = 13 };

// The part of a route that is near one of its points.
typedef struct {
    Vec3 points[STRETCH_POINTS_MAX];
    int count, middle; // the latter is that point, and is not an end
} Stretch;

// In the plane through the middle point that has this normal, and within `window` of it.
double section_gap(const Level *level, const Stretch *stretch, Vec3 normal, double window);
