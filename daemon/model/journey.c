#include "daemon/model/journey.h"

#include <glib.h>

Journey *journey_copy(const Journey *journey)
{
    course_ref(journey->course);
    return g_memdup2(journey, sizeof(Journey));
}

void journey_free(const Journey *journey)
{
    if (journey)
        course_unref(journey->course);
    g_free((void *)journey);
}

static double speed_at(const Journey *journey, Frame time)
{
    if (time >= journey->until)
        return journey->last_speed;
    double share = (double)(time - journey->since) / (double)(journey->until - journey->since);
    return journey->first_speed + (journey->last_speed - journey->first_speed) * share;
}

Waypoint journey_at(const Journey *journey, Frame time)
{
    time = MAX(time, journey->since);
    Frame steady = MIN(time, journey->until);
    double gliding =
        (journey->first_speed + speed_at(journey, steady)) / 2 * (double)(steady - journey->since);
    return course_at(journey->course,
                     journey->covered + gliding + journey->last_speed * (double)(time - steady));
}

double journey_speed(const Journey *journey, Frame time, const Waypoint *here)
{
    const Course *course = journey->course;
    double speed = speed_at(journey, MAX(time, journey->since));
    bool has_arrived = !course->is_closed && here->distance == (speed > 0 ? course->length : 0);
    return has_arrived ? 0 : speed;
}
