#include "daemon/acoustics/routes/route.h"

static const double OVERSHOOT = 0.0003; // metres

Route *route_between(Vec3 start, Vec3 end)
{
    Route *route = route_new();
    route_add(route, start);
    route_add(route, end);
    return route;
}

void route_copy(Route *to, const Route *from)
{
    g_array_set_size(to, from->len);
    memcpy(to->data, from->data, from->len * sizeof(Corner));
}

double route_length(const Route *route)
{
    double length = 0;
    for (guint i = 1; i < route->len; i++)
        length += vec3_distance(route_at(route, i - 1)->point, route_at(route, i)->point);
    return length;
}

Ray leg_between(const Level *level, Vec3 from, Vec3 to)
{
    Ray ray = ray_between(from, to);
    ray.length += ray.length > 0 ? level_units(level, OVERSHOOT) : 0;
    return ray;
}

bool leg_is_clear(const Level *level, Vec3 from, Vec3 to)
{
    return !level_blocks(level, leg_between(level, from, to));
}
