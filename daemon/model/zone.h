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
    bool is_z_up; // of a box
    int corner_count;
    const double *corners; // in pairs, along the first and third edges
} Zone;

// From a sphere, box or polygon setting, or NULL for everywhere. `height` may be NULL. The zone
// points into `shape`.
Zone zone_from(const World *world, const Setting *shape, const Setting *height,
               double attenuation_distance);

// 1 inside, falling linearly to 0 at the attenuation distance outside.
float zone_proximity(const Zone *zone, Vec3 point);

// These are not for one that is everywhere. The first gives `point` itself if that is inside.
Vec3 zone_nearest(const Zone *zone, Vec3 point);
// The corners of a box or a polygon as seen from above, in order, at its height nearest to `point`.
int zone_outline_count(const Zone *zone);
Vec3 zone_outline_corner(const Zone *zone, int index, Vec3 point);
