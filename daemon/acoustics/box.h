// Boxes along the axes, to rule out geometry before any ray is cast at it.
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "daemon/acoustics/ray.h"

typedef struct {
    Vec3 low, high;
} Box;

static inline Box box_empty(void)
{
    return (Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline Box box_including(Box box, Vec3 p)
{
    return (Box){{MIN(box.low.x, p.x), MIN(box.low.y, p.y), MIN(box.low.z, p.z)},
                 {MAX(box.high.x, p.x), MAX(box.high.y, p.y), MAX(box.high.z, p.z)}};
}

static inline Box box_joined(Box a, Box b)
{
    return box_including(box_including(a, b.low), b.high);
}

static inline Vec3 box_centre(Box box)
{
    return vec3_scale(vec3_add(box.low, box.high), 0.5);
}

static inline Vec3 box_nearest(Box box, Vec3 p)
{
    return (Vec3){CLAMP(p.x, box.low.x, box.high.x), CLAMP(p.y, box.low.y, box.high.y),
                  CLAMP(p.z, box.low.z, box.high.z)};
}

static inline Box box_grown(Box box, double margin)
{
    Vec3 step = {margin, margin, margin};
    return (Box){vec3_sub(box.low, step), vec3_add(box.high, step)};
}

// `index` is 0 to 7.
static inline Vec3 box_corner(Box box, int index)
{
    return (Vec3){index & 1 ? box.high.x : box.low.x, index & 2 ? box.high.y : box.low.y,
                  index & 4 ? box.high.z : box.low.z};
}

static inline bool box_holds(const Box *box, Vec3 p)
{
    return box->low.x <= p.x && p.x <= box->high.x && box->low.y <= p.y && p.y <= box->high.y &&
           box->low.z <= p.z && p.z <= box->high.z;
}

static inline bool box_overlaps(const Box *a, const Box *b)
{
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y && a->low.z <= b->high.z && b->low.z <= a->high.z;
}

// Narrows `enter`..`leave` to where a ray is between `low` and `high` on one axis.
static inline void box_clip_axis(double start, double direction, double low, double high,
                                 double *enter, double *leave)
{
    if (direction == 0) {
        if (start < low || start > high)
            *leave = -1;
        return;
    }
    double pace = 1 / direction, a = (low - start) * pace, b = (high - start) * pace;
    *enter = MAX(*enter, MIN(a, b));
    *leave = MIN(*leave, MAX(a, b));
}

// How far along a ray it enters the box and leaves it. False if it misses.
static inline bool box_clips(const Box *box, const Ray *ray, double *enter, double *leave)
{
    *enter = 0;
    *leave = ray->length;
    box_clip_axis(ray->start.x, ray->direction.x, box->low.x, box->high.x, enter, leave);
    box_clip_axis(ray->start.y, ray->direction.y, box->low.y, box->high.y, enter, leave);
    box_clip_axis(ray->start.z, ray->direction.z, box->low.z, box->high.z, enter, leave);
    return *enter < *leave;
}
