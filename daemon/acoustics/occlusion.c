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
static Vec3 reach_out(const Level *near, Vec3 centre, Vec3 offset)
{
    Ray spoke = {centre, vec3_unit(offset), vec3_length(offset)};
    Hit hit;
    level_nearest(near, spoke, &hit);
    return ray_at(&spoke, 0.9 * hit.distance);
}

static Occlusion occlusion_along(const Level *near, Ray ray)
{
    Occlusion total = {1, OCCLUSION_OPEN_HZ};
    for (int i = 0; i < near->count; i++) {
        Hit hit;
        if (near->obstacles[i].mesh && obstacle_nearest(&near->obstacles[i], &ray, &hit)) {
            float db = hit_surface(&hit)->transmission[BAND_MID];
            total.gain *= db > -96 ? (float)pow(10, db / 20) : 0;
            total.lowpass = MIN(total.lowpass, hit_surface(&hit)->lowpass);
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
static Occlusion cast_bundle(const Level *near, Vec3 listener, Vec3 source, double source_radius)
{
    const Space *space = near->space;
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
    if (!level->nodes || vec3_length(vec3_sub(source, listener)) == 0)
        return (Occlusion){1, OCCLUSION_OPEN_HZ};

    listener = contact_resolve(level, listener, source);
    source = contact_resolve(level, source, listener);
    return cast_bundle(level, listener, source, radius);
}
