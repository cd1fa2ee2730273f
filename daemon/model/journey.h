// Travel along a course. Like a glide it is a function of time alone, so nothing has to step it.
#pragma once

#include "daemon/base/realtime.h"
#include "daemon/model/course.h"

typedef struct {
    const Course *course; // it holds a reference
    double covered;       // the distance along that at `since`
    // The speed, in units a frame, goes evenly from the first to the second between these frames.
    Frame since, until;
    double first_speed, last_speed;
    bool steers; // whoever travels faces along the course
} Journey;

// It is for journey_free(), which takes NULL too.
Journey *journey_copy(const Journey *journey);
void journey_free(const Journey *journey);

Waypoint journey_at(const Journey *journey, Frame time);
// In units a frame. It is 0 once `here` is the end of the course.
double journey_speed(const Journey *journey, Frame time, const Waypoint *here);

static inline double journey_top_speed(const Journey *journey)
{
    return fmax(fabs(journey->first_speed), fabs(journey->last_speed));
}
