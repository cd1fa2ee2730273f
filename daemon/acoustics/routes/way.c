#include "daemon/acoustics/routes/way.h"

#include "daemon/acoustics/routes/barrier.h"
#include "daemon/acoustics/routes/gap.h"
#include "daemon/acoustics/routes/taut.h"

Way way_of(Route *route, const Level *level)
{
    return (Way){route, level_ref(level), route_length(route), route_gauge(route, level)};
}

Way way_pulled(Route *route, const Level *level)
{
    if (route_pull(route, level))
        return way_of(route, level);
    g_array_unref(route);
    return (Way){0};
}

void way_clear(Way *way)
{
    g_clear_pointer(&way->route, g_array_unref);
    g_clear_pointer(&way->level, level_free);
}

bool way_is_disturbed(const Way *way, const Grid *grid)
{
    const Level *level = grid_level(grid);
    for (guint i = 1; way->level != level && i < way->route->len; i++) {
        Vec3 from = route_at(way->route, i - 1)->point;
        Box leg = box_including((Box){from, from}, route_at(way->route, i)->point);
        if (grid_has_changed(grid, way->level->version,
                             box_grown(leg, level_units(level, GAP_WIDE)), false))
            return true;
    }
    return false;
}

bool way_follow_roughly(Way *way, const Grid *grid, Vec3 start, Vec3 end)
{
    if (!way->route)
        return false;
    const Level *level = grid_level(grid);
    bool is_disturbed = way_is_disturbed(way, grid);
    bool has_moved = vec3_differ(start, route_at(way->route, 0)->point) ||
                     vec3_differ(end, route_end(way->route)->point);
    if ((is_disturbed && !route_carry(way->route, way->level, level)) ||
        (has_moved && !route_follow(way->route, level, start, end))) {
        way_clear(way);
        return false;
    }
    if (way->level != level) {
        level_free(way->level);
        way->level = level_ref(level);
    }
    way->length = route_length(way->route);
    return true;
}

bool way_follow(Way *way, const Grid *grid, Vec3 start, Vec3 end)
{
    if (!way_follow_roughly(way, grid, start, end))
        return false;
    way->opening = route_gauge(way->route, way->level);
    return true;
}

double way_faintness(const Way *way)
{
    if (!way->route)
        return INFINITY;
    double straight = vec3_distance(route_at(way->route, 0)->point, route_end(way->route)->point);
    return way->length * sqrt(barrier_loss(way->level, way->length - straight)) /
           MAX(way->opening, 1e-9);
}
