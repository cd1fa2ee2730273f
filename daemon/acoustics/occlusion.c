// A bundle of rays joins a disc round the listener to a disc round the source, so an edge covers
// it by degrees. Each disc gives way to the surfaces beside it: otherwise a sound near the floor
// would be half buried, and one near a wall would be half on the other side.
#include "daemon/acoustics/occlusion.h"

#include "daemon/acoustics/contact.h"

static const double SMALLEST_RADIUS = 0.25; // metres

// In eighths of the radius. No two share a row or a column, so an upright or level edge crosses
// them one at a time.
enum { RAYS = 8 };
static const struct {
    double across, along;
} pattern[RAYS] = {{7, 3}, {-3, 7}, {-7, -3}, {3, -7}, {1, 5}, {-5, 1}, {-1, -5}, {5, -1}};

// Goes from `centre` by `offset`, or stops short of what is in the way.
static Vec3 reach_out(const Selection *near, Vec3 centre, Vec3 offset)
{
    Ray spoke = {centre, vec3_unit(offset), vec3_length(offset)};
    Hit hit;
    selection_nearest(near, spoke, &hit);
    return ray_at(&spoke, 0.9 * hit.distance);
}

static Occlusion occlusion_along(const Selection *near, Ray ray)
{
    Occlusion total = {1, OCCLUSION_OPEN_HZ};
    for (int i = 0; i < near->count; i++) {
        const Obstacle *obstacle = near->items[i];
        if (obstacle_blocks(obstacle, &ray)) {
            total.gain *= obstacle->through.gain;
            total.lowpass = MIN(total.lowpass, obstacle->through.lowpass);
        }
    }
    return total;
}

// A basis that looks along `line`, level unless that is straight up or down.
static Basis looking_along(Vec3 line, const Basis *world)
{
    Vec3 forward = vec3_unit(line);
    Vec3 right = vec3_cross(forward, world->up);
    right = vec3_length(right) > 1e-6 ? vec3_unit(right) : world->right;
    return (Basis){right, vec3_cross(right, forward), forward};
}

// Gains are averaged as they are, and cut-offs in octaves.
static Occlusion cast_bundle(const Selection *near, const Space *space, Vec3 listener, Vec3 source,
                             double source_radius)
{
    double listener_radius = SMALLEST_RADIUS * space->units_per_metre;
    Basis view = looking_along(vec3_sub(source, listener), &space->axes);
    double gains = 0, cutoffs = 1;
    for (int i = 0; i < RAYS; i++) {
        Vec3 offset = basis_to_world(&view, (Vec3){pattern[i].across / 8, pattern[i].along / 8, 0});
        Ray ray = ray_between(reach_out(near, listener, vec3_scale(offset, listener_radius)),
                              reach_out(near, source, vec3_scale(offset, source_radius)));
        Occlusion one = occlusion_along(near, ray);
        gains += one.gain;
        cutoffs *= one.lowpass;
    }
    return (Occlusion){gains / RAYS, pow(cutoffs, 1.0 / RAYS)};
}

Occlusion occlusion_measure(const Level *level, Vec3 listener, Vec3 source, double size)
{
    const Space *space = level->space;
    double radius = MAX(size, SMALLEST_RADIUS * space->units_per_metre);
    Box region = box_including(box_including(box_empty(), listener), source);
    Selection near;
    level_select_within(level, box_grown(region, radius + CONTACT_REACH * space->units_per_metre),
                        &near);
    if (near.count == 0 || vec3_length(vec3_sub(source, listener)) == 0)
        return (Occlusion){1, OCCLUSION_OPEN_HZ};

    listener = contact_resolve(&near, space, listener, source);
    source = contact_resolve(&near, space, source, listener);
    return cast_bundle(&near, space, listener, source, radius);
}
