// The shortest ways from one point to the regions round it, found outwards a region at a time.
//
// This is lazy Theta*: a region takes its neighbour's last corner if its seed can see that. If not,
// the way is wrapped round the real edges in between, so that lengths are nearly exact, and the
// right one of two doors is chosen. A flood may outlast its level, so what it gives must be
// checked.
#pragma once

#include "daemon/acoustics/routes/anchors.h"

enum { FLOOD_REGIONS_MAX = 32768 };

typedef struct Flood Flood;

// What is known of a region.
typedef struct {
    Cell seed;
    Vec3 place;
    double cost;
    int anchor;  // that its seed sees, or NO_ANCHOR until it is reached
    int offered; // the last that it has been offered
} Mark;

// With a `goal` it heads that way, and its ways are not the shortest. It learns what it can from
// `elder`. Either may be NULL.
Flood *flood_new(Grid *grid, Vec3 origin, const Vec3 *goal, const Flood *elder);
void flood_free(Flood *flood);

Vec3 flood_origin(const Flood *flood);
// That of the level in which it began.
uint64_t flood_version(const Flood *flood);
// Holds all that it has reached, and all that could have let it reach further.
Box flood_bounds(const Flood *flood);
int flood_reached(const Flood *flood);
// Whether it has reached all that can be reached: the origin is sealed in with that.
bool flood_is_complete(const Flood *flood);

// Spreads until all ways up to that length are found, or no more can be. Each region that it
// reaches is taken from the budget. False if that ends first.
bool flood_spread(Flood *flood, double length, int *budget);
// Reaches one more region. NULL if it cannot. A mark lasts until the flood next spreads.
const Mark *flood_step(Flood *flood);
// All shorter ways have been found. Infinite if it can spread no further.
double flood_front(Flood *flood);

// NULL if the region has not been reached.
const Mark *flood_mark(const Flood *flood, Cell seed);
Anchors *flood_anchors(Flood *flood);
// Sets the anchors' path from a region's anchor to a cell in it or in a neighbour.
bool flood_lay_path(Flood *flood, const Mark *from, Cell to);
// As grid_neighbours(), within the flood's limits.
int flood_neighbours(const Flood *flood, Cell cell, Cell seeds[NEIGHBOURS_MAX]);
// Outside its limits there is only air, so a point there sees the nearest one within them.
Vec3 flood_within_limits(const Flood *flood, Vec3 point);

// The cells by which a point gets into the regions round it, and those regions.
typedef struct {
    int count;
    Cell cells[ENTRIES_MAX], seeds[ENTRIES_MAX];
} Entries;

Entries flood_entries(const Flood *flood, Vec3 point);
// Of the cheapest of them. Infinite if none has been reached.
double flood_cost(const Flood *flood, const Entries *entries);
