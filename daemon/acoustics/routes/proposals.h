// Routes to a point, as a flood suggests them.
#pragma once

#include "daemon/acoustics/routes/flood.h"

enum { PROPOSALS_MAX = 2 };

typedef struct {
    int count;
    Route *routes[PROPOSALS_MAX]; // from the origin, the likeliest first; not yet taut
    bool has_way;                 // one of those, or the one that was known
    double length;                // that the flood has had to spread to
    uint64_t version;             // the flood's
} Proposals;

// Spreads the flood as far as it takes to find ways to the point, but gives up on ways longer than
// `longest`. False if the budget ends first. `known` is NULL, or a route that is the shortest from
// its first corner on. No other way by that corner is then proposed.
bool proposals_find(Proposals *proposals, Flood *flood, Vec3 point, const Route *known,
                    double longest, int *budget);

// For a point that is beyond the flood. Spreads `search`, which began there, until the two meet or
// the budget ends. Returns the way from the flood's origin, or NULL.
Route *proposals_meet(Flood *flood, Flood *search, int *budget);
