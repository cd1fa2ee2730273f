#include "daemon/acoustics/slab.h"

// Of a leaf, in metres.
static const double THICKEST = 0.35, NARROWEST = 0.4, WIDEST = 6;

Slab slab_of(const Obstacle *obstacle)
{
    Vec3 half = obstacle->half;
    const double halves[] = {half.x, half.y, half.z};
    const Basis *axes = &obstacle->pose.axes;
    const Vec3 directions[] = {axes->right, axes->up, axes->forward};
    int thinnest = half.x <= MIN(half.y, half.z) ? 0 : half.y <= half.z ? 1 : 2;
    Slab slab = {box_centre(obstacle->bounds)};
    for (int i = 0; i < 3; i++) {
        slab.axes[i] = directions[(thinnest + i) % 3];
        slab.halves[i] = halves[(thinnest + i) % 3];
    }
    return slab;
}

bool obstacle_is_leaf(const Obstacle *obstacle, const Level *level)
{
    Vec3 half = obstacle->half;
    double least = MIN(half.x, MIN(half.y, half.z)), most = MAX(half.x, MAX(half.y, half.z));
    return 2 * least <= level_units(level, THICKEST) && 2 * most <= level_units(level, WIDEST) &&
           2 * (half.x + half.y + half.z - least - most) >= level_units(level, NARROWEST);
}
