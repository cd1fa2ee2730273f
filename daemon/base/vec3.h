// Points and directions. Doubles, so that a world ten million units wide keeps its millimetres.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y, z;
} Vec3;

static inline Vec3 vec3_from(const double *xyz)
{
    return (Vec3){xyz[0], xyz[1], xyz[2]};
}

static inline void vec3_store(double *xyz, Vec3 v)
{
    xyz[0] = v.x;
    xyz[1] = v.y;
    xyz[2] = v.z;
}

static inline bool vec3_differ(Vec3 a, Vec3 b)
{
    return a.x != b.x || a.y != b.y || a.z != b.z;
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec3_scale(Vec3 v, double factor)
{
    return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(Vec3 v)
{
    return sqrt(vec3_dot(v, v));
}

static inline Vec3 vec3_clamp(Vec3 v, Vec3 low, Vec3 high)
{
    return (Vec3){v.x < low.x    ? low.x
                  : v.x > high.x ? high.x
                                 : v.x,
                  v.y < low.y    ? low.y
                  : v.y > high.y ? high.y
                                 : v.y,
                  v.z < low.z    ? low.z
                  : v.z > high.z ? high.z
                                 : v.z};
}

// That share of the way from `a` to `b`.
static inline Vec3 vec3_between(Vec3 a, Vec3 b, double share)
{
    return vec3_add(a, vec3_scale(vec3_sub(b, a), share));
}

// Of the straight line from `a` to `b`.
static inline Vec3 vec3_nearest_between(Vec3 a, Vec3 b, Vec3 point)
{
    Vec3 edge = vec3_sub(b, a);
    double length = vec3_dot(edge, edge), along = vec3_dot(vec3_sub(point, a), edge);
    return along <= 0 ? a : along >= length ? b : vec3_between(a, b, along / length);
}

// For finding the nearest of many. `*least` is the square of the distance to the nearest so far.
static inline void vec3_keep_nearer(Vec3 candidate, Vec3 point, Vec3 *nearest, double *least)
{
    Vec3 gap = vec3_sub(candidate, point);
    if (vec3_dot(gap, gap) < *least) {
        *least = vec3_dot(gap, gap);
        *nearest = candidate;
    }
}

static inline double vec3_distance(Vec3 a, Vec3 b)
{
    return vec3_length(vec3_sub(b, a));
}

// What is left of `v` without its part along a unit vector.
static inline Vec3 vec3_rejected(Vec3 v, Vec3 unit)
{
    return vec3_sub(v, vec3_scale(unit, vec3_dot(v, unit)));
}

// The zero vector stays zero.
static inline Vec3 vec3_unit(Vec3 v)
{
    double length = vec3_length(v);
    return length > 0 ? vec3_scale(v, 1 / length) : v;
}
