// Points and directions that cover their space evenly, however many of them are taken.
#pragma once

#include <stdint.h>

#include "daemon/base/vec3.h"

// From 0 to 1 along each axis. Each steps by an inverse power of the real root of x^4 = x + 1.
static inline Vec3 even_point(uint32_t index)
{
    return (Vec3){(uint32_t)(index * 0xD1B54A33U + 0x80000000U) * 0x1p-32,
                  (uint32_t)(index * 0xABC98389U + 0x80000000U) * 0x1p-32,
                  (uint32_t)(index * 0x8CB92BA7U + 0x80000000U) * 0x1p-32};
}

// From 0 to 1, in steps of the golden ratio.
static inline double even_number(uint32_t index)
{
    return (uint32_t)(index * 0x9E3779B9U + 0x4F1BBCDCU) * 0x1p-32;
}

// Equal areas of the unit square give equal solid angles.
static inline Vec3 direction_at(double height, double turn)
{
    double y = 2 * height - 1, radius = sqrt(1 - y * y);
    return (Vec3){radius * cos(2 * M_PI * turn), y, radius * sin(2 * M_PI * turn)};
}

// A spiral of `count` directions.
static inline void spread_directions(Vec3 *directions, int count)
{
    for (int i = 0; i < count; i++)
        directions[i] = direction_at((i + 0.5) / count, even_number(i));
}
