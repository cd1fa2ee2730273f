#include "daemon/model/world.h"

Basis world_axes(Axes axes)
{
    const Vec3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};
    switch (axes) {
    case AXES_UNITY:
        return (Basis){x, y, z};
    case AXES_UNREAL:
        return (Basis){y, z, x};
    case AXES_BLENDER:
        return (Basis){x, z, y};
    default:
        return (Basis){x, y, {0, 0, -1}};
    }
}

Basis world_face(const World *world, Vec3 forward, Vec3 up, const Basis *previous)
{
    const Basis *axes = &world->axes;
    double handedness = vec3_dot(vec3_cross(axes->forward, axes->up), axes->right);
    forward = vec3_length(forward) > 1e-6 ? vec3_unit(forward) : previous->forward;

    const Vec3 rights[] = {
        vec3_scale(vec3_cross(forward, vec3_unit(up)), handedness),
        vec3_sub(previous->right, vec3_scale(forward, vec3_dot(previous->right, forward))),
        vec3_scale(vec3_cross(forward, previous->up), handedness),
    };
    const Vec3 *choice = rights;
    while (choice < rights + 2 && vec3_length(*choice) < 1e-6)
        choice++;
    Vec3 right = vec3_unit(*choice);
    return (Basis){right, vec3_scale(vec3_cross(right, forward), handedness), forward};
}
