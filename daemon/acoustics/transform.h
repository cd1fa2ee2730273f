// An affine map from one frame to another.
#pragma once

#include "daemon/base/basis.h"

typedef struct {
    Basis axes; // where X, Y and Z go; of any length, and at any angles
    Vec3 origin;
} Transform;

static inline Vec3 transform_point(const Transform *transform, Vec3 point)
{
    return vec3_add(transform->origin, basis_to_world(&transform->axes, point));
}

// The map that basis_to_local() applies.
static inline Transform transform_inverse_of_axes(const Basis *b)
{
    return (Transform){.axes = {{b->right.x, b->up.x, b->forward.x},
                                {b->right.y, b->up.y, b->forward.y},
                                {b->right.z, b->up.z, b->forward.z}}};
}

// Applies `inner`, then `outer`.
static inline Transform transform_compose(const Transform *outer, const Transform *inner)
{
    return (Transform){{basis_to_world(&outer->axes, inner->axes.right),
                        basis_to_world(&outer->axes, inner->axes.up),
                        basis_to_world(&outer->axes, inner->axes.forward)},
                       transform_point(outer, inner->origin)};
}

// Turns about the origin and then moves. Yaw turns the world's forward to the right, then pitch
// lifts the front, then roll lowers the right side.
static inline Transform transform_turned(const Basis *world, Vec3 position, double yaw,
                                         double pitch, double roll)
{
    Transform turned = {basis_turned(*world, yaw, pitch, roll), position};
    Transform to_right_up_forward = transform_inverse_of_axes(world);
    return transform_compose(&turned, &to_right_up_forward);
}
