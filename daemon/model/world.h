// What a scene's coordinates mean.
#pragma once

#include "daemon/base/basis.h"
#include "protocol/schema/schema.h"

typedef struct {
    Basis axes;
    double units_per_metre;
} World;

Basis world_axes(Axes axes);

// A point in metres, as x right, y up and z forward.
static inline Vec3 world_in_metres(const World *world, Vec3 point)
{
    return vec3_scale(basis_to_local(&world->axes, point), 1 / world->units_per_metre);
}

// The world's axes, turned by X Y Z W of any length.
Basis world_turn_by_quaternion(const World *world, const double quaternion[4]);
// The reverse, with W at or above 0.
void world_quaternion_of(const World *world, const Basis *facing, double quaternion[4]);

// Between a point, and its degrees to the right, its degrees up and its distance from the origin.
Vec3 world_from_polar(const World *world, const double polar[3]);
Vec3 world_to_polar(const World *world, Vec3 point);

// The frame of a listener who faces `forward` with `up` roughly overhead. Where those leave it
// open, as when looking straight up, it stays as near to `previous` as it can.
Basis world_face(const World *world, Vec3 forward, Vec3 up, const Basis *previous);
