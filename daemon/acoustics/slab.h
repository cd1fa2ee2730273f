// An obstacle, taken for the box round it. A *leaf* is one that is shaped like a door, a hatch or a
// shutter.
#pragma once

#include "daemon/acoustics/level.h"

// A mesh's bounds, along its own axes from the thinnest on.
typedef struct {
    Vec3 middle, axes[3];
    double halves[3];
} Slab;

Slab slab_of(const Obstacle *obstacle);
bool obstacle_is_leaf(const Obstacle *obstacle, const Level *level);
