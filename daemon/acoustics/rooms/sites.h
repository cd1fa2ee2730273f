// Space, cut into pieces that lie on one side of every wall, to keep the sound that passes there.
//
// A *brick* is a cube of 4 m. The planes of its largest faces cut it into *sites*. A plane goes on
// through a doorway, so two rooms share no site, and a door that swings changes none. Both are made
// where sound first arrives.
#pragma once

#include "daemon/acoustics/rooms/faces.h"

enum { SIDES = 6, TIME_BINS = 16 };

// The energy that rays have carried through a site, for each square metre.
typedef struct {
    // What would fall on a face, for sound that goes up and down X, then Y, then Z. The bands count
    // what has been reflected. The extra is the middle band of what has not.
    Quad sides[SIDES];
    Quad times[TIME_BINS]; // what has been reflected, by when it passed
    Quad bearing; // the ways that those rays set out, each by a weight; the extra sums those
} Flux;

typedef struct Site {
    Flux now;    // summed over this generation of rays
    Flux before; // for one ray, as the last generation left it
    struct Site *next;
    unsigned sides; // a bit for each plane of its brick that it is in front of
    float volume;   // cubic metres
    Vec3 anchor;    // a point in it that a ray has reached
    float weight;   // for whoever is adding up sites, who leaves it at 0
} Site;

typedef struct {
    GHashTable *bricks;
    struct SiteBrick *recent[1024]; // by their keys' hashes, to save looking them up
    int count;
} Sites;

void sites_init(Sites *sites);
void sites_clear(Sites *sites);

// NULL if sound has not been there. With `makes`, only if memory is used up.
Site *sites_find(Sites *sites, const Level *level, Vec3 point, bool makes);

// Whether any bricks reach into the box. With `outdates`, those will be cut anew.
bool sites_touch(Sites *sites, const Level *level, Box box, bool outdates);

// Makes each site's `before` that part of itself plus that part of `now`, and clears `now`.
void sites_age(Sites *sites, float of_before, float of_now);
