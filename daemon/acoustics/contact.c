#include "daemon/acoustics/contact.h"

// In metres.
static const double TOUCH = 0.002;     // this close to a surface, a point has no side of its own
static const double CLEARANCE = 0.005; // how far it is then moved off

static bool is_solid_towards(const Level *level, Vec3 point, Vec3 side)
{
    double metre = level->space->units_per_metre;
    Ray ray = {vec3_add(point, vec3_scale(side, CLEARANCE * metre)), side, CONTACT_REACH * metre};
    return level_blocks(level, ray);
}

// The side of a surface that a point on it belongs to: out of a solid, or else on top of a floor,
// or else towards `other`.
static Vec3 open_side(const Level *level, Vec3 point, Vec3 normal, Vec3 other)
{
    Vec3 reverse = vec3_scale(normal, -1);
    bool solid_ahead = is_solid_towards(level, point, normal);
    if (solid_ahead != is_solid_towards(level, point, reverse))
        return solid_ahead ? reverse : normal;
    double upness = vec3_dot(normal, level->space->axes.up);
    double preference = fabs(upness) > 0.5 ? upness : vec3_dot(normal, vec3_sub(other, point));
    return preference < 0 ? reverse : normal;
}

Vec3 contact_resolve(const Level *level, Vec3 point, Vec3 other)
{
    // Slanted, so that one ray finds floors and walls alike.
    const Vec3 slant = {6.0 / 11, 7.0 / 11, 6.0 / 11};
    double touch = TOUCH * level->space->units_per_metre;
    for (int surface = 0; surface < 3; surface++) { // three meet in a corner
        Ray probe = {vec3_sub(point, vec3_scale(slant, touch)), slant, 2 * touch};
        Hit hit;
        if (!level_nearest(level, probe, &hit))
            break;
        Vec3 side = open_side(level, point, hit.normal, other);
        point = vec3_add(point, vec3_scale(side, CLEARANCE * level->space->units_per_metre));
    }
    return point;
}
