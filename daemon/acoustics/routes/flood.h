// The shortest ways from one point to the regions round it, found outwards a region at a time.
//
// This is lazy Theta*: a region takes its neighbour's last corner if its seed can see that. If not,
// the way is wrapped round the real edges in between, so that lengths are nearly exact, and the
// right one of two doors is chosen. A flood may outlast its level, so what it gives must be
// checked.
#pragma once

#include "daemon/acoustics/routes/grid.h"

enum { FLOOD_REGIONS_MAX = 32768, PROPOSALS_MAX = 2 };

typedef struct Flood Flood;

// It learns what it can from `elder`, which may be NULL.
Flood *flood_new(Grid *grid, Vec3 origin, const Flood *elder);
void flood_free(Flood *flood);

Vec3 flood_origin(const Flood *flood);
// That of the level in which it began.
uint64_t flood_version(const Flood *flood);
// Holds all that it has reached, and all that could have let it reach further.
Box flood_bounds(const Flood *flood);
int flood_reached(const Flood *flood);
// Whether it has reached all that can be reached: the origin is sealed in with that.
bool flood_is_complete(const Flood *flood);

// A budget is a count of regions, and what is reached is taken from it.

// Spreads until all ways up to that length are found, or no more can be. False if the budget ends
// first.
bool flood_spread(Flood *flood, double length, int *budget);

typedef struct {
    int count;
    Route *routes[PROPOSALS_MAX]; // from the origin, the likeliest first; not yet taut
    double length;                // that the flood has had to spread to
} Proposals;

// Spreads as far as it takes to find ways to the point. False if the budget ends first.
bool flood_propose(Flood *flood, Vec3 point, int *budget, Proposals *proposals);

// For a point that is beyond it: searches from there towards the flood, until the budget ends.
// Returns the way from the origin, or NULL. Then `*is_sealed` says whether the search ran dry.
Route *flood_meet(Flood *flood, Vec3 point, int *budget, bool *is_sealed);
