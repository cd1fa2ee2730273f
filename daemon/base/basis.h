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

// Turns `from` towards `to`, and `to` along with it.
static inline void turn_towards(Vec3 *from, Vec3 *to, double degrees)
{
    double cosine = cos(degrees * M_PI / 180), sine = sin(degrees * M_PI / 180);
    Vec3 turned = vec3_add(vec3_scale(*from, cosine), vec3_scale(*to, sine));
    *to = vec3_sub(vec3_scale(*to, cosine), vec3_scale(*from, sine));
    *from = turned;
}

// In degrees: to the right, then upwards, then right side down.
static inline Basis basis_turned(Basis basis, double yaw, double pitch, double roll)
{
    turn_towards(&basis.forward, &basis.right, yaw);
    turn_towards(&basis.forward, &basis.up, pitch);
    turn_towards(&basis.up, &basis.right, roll);
    return basis;
}

// The yaw, pitch and roll that turn `axes` into `turned`. Straight up or down, the roll is 0.
static inline Vec3 basis_angles(const Basis *axes, const Basis *turned)
{
    Vec3 forward = basis_to_local(axes, turned->forward), up = basis_to_local(axes, turned->up);
    Vec3 right = basis_to_local(axes, turned->right);
    double level = hypot(forward.x, forward.z);
    Vec3 angles = {level > 1e-9 ? atan2(forward.x, forward.z) : atan2(-right.z, right.x),
                   atan2(forward.y, level), level > 1e-9 ? atan2(-right.y, up.y) : 0};
    return vec3_add(vec3_scale(angles, 180 / M_PI), (Vec3){0});
}

// One that looks along `line`, level unless that is straight up or down.
static inline Basis basis_looking_along(Vec3 line, const Basis *world)
{
    Vec3 forward = vec3_unit(line);
    Vec3 right = vec3_cross(forward, world->up);
    right = vec3_length(right) > 1e-6 ? vec3_unit(right) : world->right;
    return (Basis){right, vec3_cross(right, forward), forward};
}
