// The extent of an emitter that is more than a point: a line, or a zone. Points here are measured
// from the emitter's position.
#pragma once

#include "daemon/model/course.h"
#include "daemon/model/zone.h"

// It never changes, so threads may share it.
typedef struct {
    const Course *line; // or NULL, and then it is the zone
    Zone zone;
    Vec3 centre; // of a ball that holds all of it
    double radius;
    double corners[];
} Shape;

// These are for shape_unref(), which takes NULL too.
Shape *shape_of_line(const Course *line);
Shape *shape_of_zone(const Zone *zone);
Shape *shape_ref(const Shape *shape);
void shape_unref(const Shape *shape);

// `point` itself, if that is inside.
Vec3 shape_nearest(const Shape *shape, Vec3 point);

// The mean of the directions in which it lies from `point`. That is a unit vector for what looks
// like a point, and shrinks to nothing for what is all round. Unlike the nearest point, it never
// jumps, as between two bends of a river.
Vec3 shape_mean_direction(const Shape *shape, Vec3 point);
