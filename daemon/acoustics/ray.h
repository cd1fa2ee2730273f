// A stretch of a line.
#pragma once

#include "daemon/base/vec3.h"

typedef struct {
    Vec3 start;
    Vec3 direction; // a unit vector
    double length;
} Ray;

// Rays that lie close together, and are quicker to cast at once. One of no length is left out.
enum { BUNDLE_RAYS = 16 };

typedef struct {
    Ray rays[BUNDLE_RAYS];
} Bundle;

static inline Ray ray_between(Vec3 start, Vec3 end)
{
    Vec3 span = vec3_sub(end, start);
    return (Ray){start, vec3_unit(span), vec3_length(span)};
}

static inline Vec3 ray_at(const Ray *ray, double distance)
{
    return vec3_add(ray->start, vec3_scale(ray->direction, distance));
}
