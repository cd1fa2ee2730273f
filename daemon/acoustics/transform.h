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
