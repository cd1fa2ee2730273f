// Three unit vectors at right angles: a world's axes, or the way that a listener faces in it.
#pragma once

#include "daemon/base/vec3.h"

typedef struct {
    Vec3 right, up, forward;
} Basis;

// A world vector as seen from the basis: x is rightward, y upward and z forward.
static inline Vec3 basis_to_local(const Basis *basis, Vec3 world)
{
    return (Vec3){vec3_dot(world, basis->right), vec3_dot(world, basis->up),
                  vec3_dot(world, basis->forward)};
}

static inline Vec3 basis_to_world(const Basis *basis, Vec3 local)
{
    return vec3_add(vec3_add(vec3_scale(basis->right, local.x), vec3_scale(basis->up, local.y)),
                    vec3_scale(basis->forward, local.z));
}
