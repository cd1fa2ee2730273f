// A route that is kept from one frame to the next.
#pragma once

#include "daemon/acoustics/routes/grid.h"

// Zeros are no way.
typedef struct {
    Route *route;
    Level *level; // in which that was last clear
    double length, opening;
} Way;

// Takes a route that is clear in the level, and measures it.
Way way_of(Route *route, const Level *level);
// Takes one that may be slack or blocked, and pulls it taut. No way if it cannot be mended.
Way way_pulled(Route *route, const Level *level);
void way_clear(Way *way);

// Whether the grid's level differs from its own, near enough to matter.
bool way_is_disturbed(const Way *way, const Grid *grid);
// Brings it into the grid's level, between these ends. False if there is no way then.
bool way_follow(Way *way, const Grid *grid, Vec3 start, Vec3 end);
// Does so, without measuring its gaps.
bool way_follow_roughly(Way *way, const Grid *grid, Vec3 start, Vec3 end);

// Of two ways between the same ends, the one with less of this is the louder. Where no gap tells
// them apart, that is the shorter.
double way_faintness(const Way *way);
