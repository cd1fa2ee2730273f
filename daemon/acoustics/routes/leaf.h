// A leaf is a geometry that is shaped like a door, a hatch or a shutter. The gap beside one that is
// ajar is too narrow for links, so the way round each of its four rims is tried as well.
#pragma once

#include "daemon/acoustics/level.h"

enum { LEAF_RIMS = 4, LEAF_WAY_POINTS = 4 };

// The numbers of the leaves whose middles are in the box. Returns how many, up to `room`.
int leaves_within(const Level *level, Box box, int *geometries, int room);

// From the middle of one face, 0 or 1, round a rim to the middle of the other.
void leaf_way_round(const Level *level, int geometry, int face, int rim, Vec3 way[LEAF_WAY_POINTS]);

// Whether a corner of any leaf is within that distance, in the leaf's own plane.
bool leaf_corner_is_near(const Level *level, Vec3 point, double distance);
