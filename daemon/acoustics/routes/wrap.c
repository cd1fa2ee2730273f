#include "daemon/acoustics/routes/wrap.h"

#include "daemon/acoustics/routes/flat.h"

enum { SWEEP_STEPS_MAX = 40, CORNERS_PER_WRAP_MAX = 16, EDGE_STEPS = 3 };

// In metres.
static const double WIDE_ENOUGH = 0.4; // a sweep passes over any narrower opening, if it can
static const double NUDGE = 0.03;      // how far off its edge a corner that was taut may have got
static const double HAIR = 0.0004; // by which a ray passes an edge; any more could skim a flat face
static const double FIRST_DETOUR = 0.05;

// A ray turns about the plane's origin, from `to`, which is hidden, towards `via`, which is in
// sight. Its end runs along the clear leg between those, and a bearing is the share of that leg.
typedef struct {
    const Level *level;
    Plane plane;
    Flat to, via;
    double blocked, clear; // bearings
    Hit hit;               // at the first
} Sweep;

static Vec3 end_at(const Sweep *sweep, double bearing)
{
    return vec3_add(sweep->plane.origin,
                    plane_direction(&sweep->plane, flat_between(sweep->to, sweep->via, bearing)));
}

// Of the ray that passes `by` to the clear side of a point.
static double bearing_past(const Sweep *sweep, Flat point, double by)
{
    double turn = by / MAX(flat_length(point), DBL_MIN);
    Flat past = {point.x - turn * point.y, point.y + turn * point.x};
    if (flat_cross(past, sweep->via) <= 0 && past.y >= 0)
        return 1;
    double bearing =
        flat_cross(sweep->to, past) / flat_cross(past, flat_sub(sweep->via, sweep->to));
    return past.y > 0 ? MIN(bearing, 1) : 0;
}

// True if the ray is clear.
static bool try_bearing(Sweep *sweep, double bearing)
{
    Hit hit;
    Ray ray = leg_between(sweep->level, sweep->plane.origin, end_at(sweep, bearing));
    bool is_clear = !level_nearest(sweep->level, ray, &hit);
    *(is_clear ? &sweep->clear : &sweep->blocked) = bearing;
    sweep->hit = is_clear ? sweep->hit : hit;
    return is_clear;
}

// Where the ray will leave the triangle that it now meets.
static bool find_far_edge(const Sweep *sweep, Piercing *edge)
{
    Vec3 corners[3];
    Piercing ends[2];
    obstacle_triangle(sweep->hit.obstacle, sweep->hit.triangle, corners);
    if (!plane_cuts(&sweep->plane, corners, ends))
        return false;
    // The triangle may reach behind the origin, so the turn is reckoned along the cut itself.
    *edge = ends[flat_cross(ends[0].place, ends[1].place) > 0];
    return true;
}

// A little past the edge on the clear ray, so that the next leg can turn sharply.
static Corner corner_at(const Sweep *sweep, const Piercing *edge)
{
    Flat end = flat_between(sweep->to, sweep->via, sweep->clear);
    double length = flat_length(end);
    double depth = flat_dot(edge->place, end) / length + level_units(sweep->level, ROUTE_CLEARANCE);
    Vec3 point =
        vec3_between(sweep->plane.origin, end_at(sweep, sweep->clear), CLAMP(depth / length, 0, 1));
    Vec3 along = vec3_unit(vec3_sub(edge->to, edge->from));
    Vec3 aside = plane_direction(&sweep->plane, (Flat){-end.y, end.x});
    double span = vec3_distance(edge->from, edge->to);
    return (Corner){point,
                    point,
                    .along = along,
                    .out = vec3_unit(vec3_rejected(aside, along)),
                    .low = (float)(-edge->share * span),
                    .high = (float)((1 - edge->share) * span),
                    .geometry = (int)(sweep->hit.obstacle - sweep->level->obstacles)};
}

// Whether the clear ray only slips through a crack. If so, the sweep goes on from beyond that.
static bool passes_over_crack(Sweep *sweep, const Piercing *edge)
{
    Sweep beyond = *sweep;
    double bearing = bearing_past(sweep, edge->place, level_units(sweep->level, WIDE_ENOUGH));
    if (bearing >= 1 || try_bearing(&beyond, bearing))
        return false;
    *sweep = beyond;
    sweep->clear = 1;
    return true;
}

// The ray has only just cleared the edge. It is given room, unless something else is that close.
static void stand_off(Sweep *sweep, const Piercing *edge, double clear)
{
    Sweep further = *sweep;
    double bearing = bearing_past(sweep, edge->place, level_units(sweep->level, ROUTE_CLEARANCE));
    if (bearing >= clear)
        sweep->clear = clear;
    else if (try_bearing(&further, bearing))
        sweep->clear = bearing;
}

// Goes from triangle to triangle, and halves what is left now and then in case they are small.
static bool sweep_to_edge(Sweep *sweep, Corner *corner)
{
    double hair = level_units(sweep->level, HAIR);
    for (int step = 1; step <= SWEEP_STEPS_MAX; step++) {
        Piercing edge = {0};
        double bearing = find_far_edge(sweep, &edge) ? bearing_past(sweep, edge.place, hair) : 0;
        double clear = sweep->clear;
        bool is_stuck = !(bearing > sweep->blocked);
        if (!is_stuck && (bearing >= clear || try_bearing(sweep, bearing))) {
            if (passes_over_crack(sweep, &edge))
                continue;
            stand_off(sweep, &edge, clear);
            *corner = corner_at(sweep, &edge);
            return true;
        }
        if (is_stuck || step >= EDGE_STEPS)
            try_bearing(sweep, (sweep->blocked + sweep->clear) / 2);
    }
    return false;
}

static bool sweep_begin(Sweep *sweep, Vec3 from, Vec3 via, Vec3 to)
{
    Vec3 x = vec3_unit(vec3_sub(to, from)), aside = vec3_rejected(vec3_sub(via, from), x);
    Vec3 y = vec3_unit(aside);
    sweep->plane = (Plane){from, x, y, vec3_cross(x, y)};
    sweep->to = plane_project(&sweep->plane, to);
    sweep->via = plane_project(&sweep->plane, via);
    sweep->clear = 1;
    return sweep->via.y > level_units(sweep->level, 1e-6);
}

// Returns how many corners have taken its place.
static guint wrap_corner(Route *route, guint index, const Level *level)
{
    Corner found[CORNERS_PER_WRAP_MAX];
    guint count = 0;
    Vec3 from = route_at(route, index - 1)->point, to = route_at(route, index + 1)->point;
    Vec3 via = route_at(route, index)->point;
    bool was_taut = corner_has_edge(route_at(route, index));
    for (Sweep sweep;
         sweep = (Sweep){level}, level_nearest(level, leg_between(level, from, to), &sweep.hit);) {
        bool can_sweep = sweep_begin(&sweep, from, via, to) && count + 1 < CORNERS_PER_WRAP_MAX &&
                         route->len + count < ROUTE_POINTS_MAX;
        if (can_sweep && was_taut && count == 0)
            try_bearing(&sweep, bearing_past(&sweep, sweep.via, -level_units(level, NUDGE)));
        if (!can_sweep || !sweep_to_edge(&sweep, &found[count])) {
            found[count++] = (Corner){via, via};
            break;
        }
        from = found[count++].point;
        via = end_at(&sweep, sweep.clear);
    }
    // One that has only found its edge again is as wide as it was.
    const Corner old = *route_at(route, index);
    bool is_same = count == 1 && was_taut &&
                   vec3_distance(found->point, old.point) < level_units(level, NUDGE);
    if (is_same) {
        found->gauged = old.gauged;
        found->gap = old.gap;
        found->leg_gap = old.leg_gap;
        found->hinge_gap = old.hinge_gap;
        found->is_gauged = old.is_gauged;
    }
    g_array_remove_index(route, index);
    g_array_insert_vals(route, index, found, count);
    route_at(route, index + count)->is_gauged &= is_same;
    return count;
}

bool route_wrap(Route *route, const Level *level)
{
    bool has_wrapped = false;
    for (guint i = 1; i + 1 < route->len;) {
        bool is_loose = route_at(route, i)->is_loose;
        has_wrapped |= is_loose;
        i += is_loose ? wrap_corner(route, i, level) : 1;
    }
    return has_wrapped;
}

bool detour_find(const Level *level, Vec3 from, Vec3 to, int side, double reach, Vec3 *via)
{
    Ray line = leg_between(level, from, to);
    Hit hit;
    level_nearest(level, line, &hit);
    Basis view = basis_looking_along(line.direction, &level->space->axes);
    Vec3 way = vec3_scale(side % 2 ? view.right : view.up, side < 2 ? 1 : -1);
    for (int doublings = 0; ldexp(level_units(level, FIRST_DETOUR), doublings) <= reach;
         doublings += doublings < 4 ? 2 : 1) {
        double distance = ldexp(level_units(level, FIRST_DETOUR), doublings);
        *via = vec3_add(ray_at(&line, hit.distance), vec3_scale(way, distance));
        if (leg_is_clear(level, from, *via) && leg_is_clear(level, *via, to))
            return true;
    }
    return false;
}
