// A region of the world, and how near to it a point is.
#pragma once

#include "daemon/model/world.h"
#include "protocol/schema/setting.h"

typedef enum { ZONE_EVERYWHERE, ZONE_SPHERE, ZONE_BOX, ZONE_POLYGON } ZoneShape;

// Every shape lies within a box, whose edges run along `edges`; for a polygon, the second is up.
typedef struct {
    ZoneShape shape;
    Vec3 centre, half_extents;
    Basis edges;
    double attenuation_distance;
    int corner_count;
    const double *corners; // in pairs, along the first and third edges
} Zone;

// From a sphere, box or polygon setting, or NULL for everywhere. `height` may be NULL. The zone
// points into `shape`.
Zone zone_from(const World *world, const Setting *shape, const Setting *height,
               double attenuation_distance);

// 1 inside, falling linearly to 0 at the attenuation distance outside.
float zone_proximity(const Zone *zone, Vec3 point);
