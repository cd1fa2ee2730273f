#include "daemon/model/world.h"

#include "daemon/dsp/panning/layout.h"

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

static Vec3 turn_by(Vec3 vector, Vec3 axis, double w)
{
    Vec3 twice = vec3_scale(vec3_cross(axis, vector), 2 / (vec3_dot(axis, axis) + w * w));
    return vec3_add(vector, vec3_add(vec3_scale(twice, w), vec3_cross(axis, twice)));
}

Basis world_turn_by_quaternion(const World *world, const double quaternion[4])
{
    const Basis *axes = &world->axes;
    Vec3 axis = vec3_from(quaternion);
    double w = quaternion[3];
    return (Basis){turn_by(axes->right, axis, w), turn_by(axes->up, axis, w),
                   turn_by(axes->forward, axis, w)};
}

// The turn's matrix gives each product of two parts. The row of the largest part is the exactest.
void world_quaternion_of(const World *world, const Basis *facing, double quaternion[4])
{
    Vec3 x = basis_to_world(facing, basis_to_local(&world->axes, (Vec3){1, 0, 0}));
    Vec3 y = basis_to_world(facing, basis_to_local(&world->axes, (Vec3){0, 1, 0}));
    Vec3 z = basis_to_world(facing, basis_to_local(&world->axes, (Vec3){0, 0, 1}));
    const double products[4][4] = {
        {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
    };
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = products[i][i] > products[best][best] ? i : best;
    double scale = (products[best][3] < 0 ? -0.5 : 0.5) / sqrt(products[best][best]);
    for (int i = 0; i < 4; i++)
        quaternion[i] = products[best][i] * scale + 0;
}

// What is only the rounding of a sine is left out, so that 90 degrees reads as exactly to the
// right.
Vec3 world_from_polar(const World *world, const double polar[3])
{
    double way[3];
    vec3_store(way, basis_to_world(&world->axes, direction_from_angles(polar[0], polar[1])));
    for (int i = 0; i < 3; i++)
        way[i] = fabs(way[i]) < 1e-12 ? 0 : way[i];
    return vec3_scale(vec3_from(way), polar[2]);
}

Vec3 world_to_polar(const World *world, Vec3 point)
{
    Vec3 local = basis_to_local(&world->axes, point);
    double level = hypot(local.x, local.z), azimuth = level > 0 ? atan2(local.x + 0, local.z) : 0;
    return (Vec3){azimuth * 180 / M_PI, atan2(local.y + 0, level) * 180 / M_PI, vec3_length(local)};
}

Basis world_face(const World *world, Vec3 forward, Vec3 up, const Basis *previous)
{
    const Basis *axes = &world->axes;
    double handedness = vec3_dot(vec3_cross(axes->forward, axes->up), axes->right);
    forward = vec3_length(forward) > 1e-6 ? vec3_unit(forward) : previous->forward;

    const Vec3 rights[] = {
        vec3_scale(vec3_cross(forward, vec3_unit(up)), handedness),
        vec3_rejected(previous->right, forward),
        vec3_scale(vec3_cross(forward, previous->up), handedness),
    };
    const Vec3 *choice = rights;
    while (choice < rights + 2 && vec3_length(*choice) < 1e-6)
        choice++;
    Vec3 right = vec3_unit(*choice);
    return (Basis){right, vec3_scale(vec3_cross(right, forward), handedness), forward};
}
