// The line that a [path] describes, as straight pieces. In the code it is a course, since a *path*
// is already a voice's way to a bus.
#pragma once

#include "daemon/base/vec3.h"

typedef struct {
    Vec3 place;
    Vec3 heading;    // unit: of a smooth course here, and of any other along the next piece
    double distance; // from the start
} Waypoint;

// Some pieces in a row, which can be passed over together from far away.
typedef struct {
    const Waypoint *first, *last;
    Vec3 centre; // of their length
    double radius;
} Stretch;

// It never changes, so threads may share it. A closed one ends with its first point again.
typedef struct {
    bool is_closed, is_smooth;
    double length;
    Stretch whole;
    const Stretch *stretches; // these lie after the points
    int stretch_count;
    int count; // at least 2
    Waypoint points[];
} Course;

// From `count` points of three numbers each. It is for course_unref(), which takes NULL too.
Course *course_new(const double *numbers, int count, bool is_closed, bool is_smooth);
Course *course_ref(const Course *course);
void course_unref(const Course *course);

// The same place as a distance from 0 to the length: a closed course goes round, and another ends.
double course_fold(const Course *course, double distance);
Waypoint course_at(const Course *course, double distance);
