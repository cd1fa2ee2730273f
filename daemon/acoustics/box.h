// Boxes along the axes, to rule out geometry before any ray is cast at it.
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "daemon/base/vec3.h"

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

static inline bool box_overlaps(const Box *a, const Box *b)
{
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y && a->low.z <= b->high.z && b->low.z <= a->high.z;
}
