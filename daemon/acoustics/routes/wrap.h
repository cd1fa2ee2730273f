// Finds the edges that a route bends round, by rays alone. So a mesh needs no topology: it may have
// cracks, doubled faces and flipped normals.
#pragma once

#include "daemon/acoustics/routes/route.h"

// Replaces each loose corner by the edges that a string would catch on if it were let go there, if
// any. True if there was one.
bool route_wrap(Route *route, const Level *level);

enum { DETOUR_SIDES = 4 };

// Looks for a point that both ends see, on one side of what a blocked line meets first, and at most
// `reach` from there. Side 0 is over it.
bool detour_find(const Level *level, Vec3 from, Vec3 to, int side, double reach, Vec3 *via);
