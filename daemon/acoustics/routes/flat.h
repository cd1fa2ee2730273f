// Points in a plane, and where triangles cut it.
#pragma once

#include "daemon/acoustics/obstacle.h"

typedef struct {
    double x, y;
} Flat;

typedef struct {
    Vec3 origin, x, y, normal; // the last three are unit vectors at right angles
} Plane;

// Above 0 if `b` is to the left of `a`.
static inline double flat_cross(Flat a, Flat b)
{
    return a.x * b.y - a.y * b.x;
}

static inline Flat flat_sub(Flat a, Flat b)
{
    return (Flat){a.x - b.x, a.y - b.y};
}

static inline Flat flat_between(Flat a, Flat b, double share)
{
    return (Flat){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
}

static inline double flat_dot(Flat a, Flat b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double flat_length(Flat a)
{
    return sqrt(flat_dot(a, a));
}

static inline Flat plane_project(const Plane *plane, Vec3 point)
{
    Vec3 offset = vec3_sub(point, plane->origin);
    return (Flat){vec3_dot(offset, plane->x), vec3_dot(offset, plane->y)};
}

static inline Vec3 plane_direction(const Plane *plane, Flat flat)
{
    return vec3_add(vec3_scale(plane->x, flat.x), vec3_scale(plane->y, flat.y));
}

// Where one of a triangle's edges passes through a plane.
typedef struct {
    Flat place;
    Vec3 from, to; // the edge
    double share;  // of the way along it
} Piercing;

// False if the triangle is all on one side.
static inline bool plane_cuts(const Plane *plane, const Vec3 corners[3], Piercing ends[2])
{
    double over[3];
    for (int i = 0; i < 3; i++)
        over[i] = vec3_dot(vec3_sub(corners[i], plane->origin), plane->normal);
    int found = 0;
    for (int i = 0, j = 2; i < 3; j = i++) {
        if ((over[i] > 0) == (over[j] > 0))
            continue;
        double share = over[j] / (over[j] - over[i]);
        ends[found++] =
            (Piercing){plane_project(plane, vec3_between(corners[j], corners[i], share)),
                       corners[j], corners[i], share};
    }
    return found == 2;
}
