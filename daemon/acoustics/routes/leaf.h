// The gap beside a leaf (see slab.h) that is ajar is too narrow for links, so the way round each of
// its four rims is tried as well.
#pragma once

#include "daemon/acoustics/routes/route.h"
#include "daemon/acoustics/slab.h"

enum { LEAF_RIMS = 4, LEAF_WAY_POINTS = 4 };

#define LEAF_FORECOURT 0.7 // metres

// The numbers of the leaves whose middles are in the box. Returns how many, up to `room`.
int leaves_within(const Level *level, Box box, int *geometries, int room);

// From the middle of one face, 0 or 1, round a rim to the middle of the other.
void leaf_way_round(const Level *level, int geometry, int face, int rim, Vec3 way[LEAF_WAY_POINTS]);

// A point up to LEAF_FORECOURT out from the middle of a face. Behind a door that is ajar, the
// middle itself is in a pocket that may have no cell of the room beyond in sight.
Vec3 leaf_forecourt(const Level *level, int geometry, int face);
// Whether nothing is in that way.
bool leaf_way_is_clear(const Level *level, const Vec3 way[LEAF_WAY_POINTS]);
// The route, slackly, by each other clear rim of the leaf at which it is narrowest. Returns how
// many.
int leaf_other_ways(const Level *level, const Route *route, Route *others[LEAF_RIMS]);
// Whether there is a way round one of its rims in `now` that there was not in `was`.
bool leaf_has_opened(const Level *was, const Level *now, int geometry);

enum { CROSSINGS_MAX = 4 };

// Where a line passes close by a rim of a leaf, or at its corner by two.
typedef struct {
    Vec3 across;      // the leaf's normal
    bool is_by_hinge; // whose own rim is then left out
    int rim_count;
    struct {
        Vec3 point; // beside the rim, and clear of its ends
        Vec3 along;
    } rims[2];
} Crossing;

// Only a rim that can be passed straight across counts. Returns how many crossings there are.
int leaf_crossings(const Level *level, Vec3 from, Vec3 to, Crossing found[CROSSINGS_MAX]);
