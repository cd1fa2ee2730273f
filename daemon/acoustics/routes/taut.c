#include "daemon/acoustics/routes/taut.h"

#include "daemon/acoustics/routes/wrap.h"

enum { SLIDES_MAX = 8, ROUNDS_MAX = 12 };

// In metres.
static const double SETTLED = 0.002;  // a slide that moves no corner further than this is the last
static const double UNCHECKED = 0.02; // how far a corner may drift before rays check its legs
static const double NEAR = 8;
static const double KNOT = 0.1;        // across
static const double OVERRUN = 0.75;    // how far past its edge's end it may look for the next
static const double MENDING_REACH = 4; // how far round a leg that is blocked a way is looked for
static const double WORTHWHILE = 1e-4; // a round that shortens the route by less is the last

static const double SNAGGING_PULL = 0.2; // of one leg's tension

static double room_beyond(const Corner *corner, double overrun)
{
    return corner->is_wedged ? 0 : overrun;
}

// Each leg pulls like a spring that is as stiff as the leg is short. Where those balance, the route
// is no longer than it was, and repeating this ends at the shortest. All corners move together, as
// two on one door frame could otherwise only creep.
static void balance(const Route *route, const bool *is_free, double shortest, double *moves)
{
    double ratios[ROUTE_POINTS_MAX], stiffness = 0;
    Vec3 pull = {0};
    int last = (int)route->len - 1;
    for (int i = 0; i < last; i++) {
        const Corner *corner = route_at(route, i);
        Vec3 leg = vec3_sub(corner[1].point, corner->point), pull_back = pull;
        double stiffness_back = stiffness;
        stiffness = 1 / MAX(vec3_length(leg), shortest);
        pull = vec3_scale(leg, stiffness);
        moves[i] = ratios[i] = 0;
        if (!is_free[i])
            continue;
        double back = stiffness_back * vec3_dot(corner[-1].along, corner->along);
        double pivot = stiffness_back + stiffness - back * ratios[i - 1];
        ratios[i] =
            is_free[i + 1] ? stiffness * vec3_dot(corner->along, corner[1].along) / pivot : 0;
        moves[i] =
            (vec3_dot(vec3_sub(pull, pull_back), corner->along) + back * moves[i - 1]) / pivot;
    }
    moves[last] = 0;
    for (int i = last - 1; i > 0; i--)
        moves[i] += ratios[i] * moves[i + 1];
}

// The share of its move that a corner has room for.
static double share_of(const Corner *corner, double move, double overrun)
{
    double room = (move > 0 ? corner->high : -corner->low) + room_beyond(corner, overrun);
    return fabs(move) > MAX(room, 0) ? MAX(room, 0) / fabs(move) : 1;
}

static void slide(Route *route, const Level *level, double overrun)
{
    bool is_free[ROUTE_POINTS_MAX];
    double moves[ROUTE_POINTS_MAX];
    int last = (int)route->len - 1;
    for (int i = 0; i <= last; i++)
        is_free[i] = i > 0 && i < last && corner_has_edge(route_at(route, i));
    for (int slides = 0; slides < SLIDES_MAX;) {
        balance(route, is_free, level_units(level, ROUTE_CLEARANCE / 4), moves);
        double share = 1, furthest = 0;
        int stopped = 0;
        for (int i = 1; i < last; i++) {
            double own = share_of(route_at(route, i), moves[i], overrun);
            stopped = own < share ? i : stopped;
            share = MIN(share, own);
            furthest = MAX(furthest, fabs(moves[i]));
        }
        for (int i = 1; i < last; i++) {
            Corner *corner = route_at(route, i);
            corner->point = vec3_add(corner->point, vec3_scale(corner->along, share * moves[i]));
            corner->low -= (float)(share * moves[i]);
            corner->high -= (float)(share * moves[i]);
        }
        is_free[stopped] = false;
        slides += !stopped;
        if (!(furthest > level_units(level, SETTLED)))
            break;
    }
}

static bool mend_through(Route *route, guint index, const Level *level, const Vec3 *vias, int count)
{
    Vec3 from = route_at(route, index - 1)->point, to = route_at(route, index)->point;
    if (route->len + count > ROUTE_POINTS_MAX)
        return false;
    for (int i = 0; i <= count; i++)
        if (!leg_is_clear(level, i ? vias[i - 1] : from, i < count ? vias[i] : to))
            return false;
    for (int i = 0; i < count; i++) {
        Corner corner = corner_loose(vias[i]);
        g_array_insert_val(route, index + i, corner);
    }
    return true;
}

// Leads the blocked leg that ends at `index` by way of where it was, or else round what is in it.
static bool mend_leg(Route *route, guint index, const Level *level, double reach)
{
    const Corner from = *route_at(route, index - 1), to = *route_at(route, index);
    Vec3 old[] = {from.checked, to.checked}, via = vec3_between(from.checked, to.checked, 0.5);
    bool has_moved[] = {vec3_differ(from.point, old[0]), vec3_differ(to.point, old[1])};
    if ((has_moved[0] && mend_through(route, index, level, old, 1)) ||
        (has_moved[1] && mend_through(route, index, level, old + 1, 1)) ||
        (has_moved[0] && has_moved[1] &&
         (mend_through(route, index, level, &via, 1) || mend_through(route, index, level, old, 2))))
        return true;
    double shortest = INFINITY;
    Vec3 best = {0};
    for (int side = 0; reach > 0 && side < DETOUR_SIDES; side++) {
        if (!detour_find(level, from.point, to.point, side, reach, &via))
            continue;
        double length = vec3_distance(from.point, via) + vec3_distance(via, to.point);
        best = length < shortest ? via : best;
        shortest = MIN(shortest, length);
    }
    return isfinite(shortest) && mend_through(route, index, level, &best, 1);
}

// How far a corner may have moved without its legs being checked.
typedef enum { CHECK_ALL, CHECK_MOVED, CHECK_DRIFTED } Check;

static bool is_due(const Route *route, guint index, const Level *level, Check check)
{
    const Corner *corner = route_at(route, index);
    if (check != CHECK_DRIFTED || index == 0 || index + 1 == route->len)
        return check == CHECK_ALL || vec3_differ(corner->point, corner->checked);
    return vec3_distance(corner->point, corner->checked) > level_units(level, UNCHECKED);
}

// False if a leg is blocked and cannot be mended.
static bool mend(Route *route, const Level *level, Check check, double reach)
{
    for (guint i = route->len - 1; i > 0; i--)
        if ((is_due(route, i - 1, level, check) || is_due(route, i, level, check)) &&
            !leg_is_clear(level, route_at(route, i - 1)->point, route_at(route, i)->point) &&
            !mend_leg(route, i, level, reach))
            return false;
    for (guint i = 0; i < route->len; i++)
        if (is_due(route, i, level, check))
            route_at(route, i)->checked = route_at(route, i)->point;
    return true;
}

// The nearest point of the route in one direction that is not on the same edge or vertex.
static Vec3 neighbour_of(const Route *route, guint index, int step, const Level *level)
{
    Vec3 point = route_at(route, index)->point;
    do
        index += step;
    while (index > 0 && index + 1 < route->len &&
           vec3_distance(route_at(route, index)->point, point) <
               level_units(level, 4 * ROUTE_CLEARANCE));
    return route_at(route, index)->point;
}

static bool is_slack(const Route *route, guint index, const Level *level)
{
    const Corner *corner = route_at(route, index);
    return corner_has_edge(corner) && !corner_presses(neighbour_of(route, index, -1, level), corner,
                                                      neighbour_of(route, index, 1, level));
}

// Whether it is pulled along its edge, and has not been able to go.
static bool is_snagged(const Corner *corner, const Level *level)
{
    Vec3 back = vec3_sub(corner[-1].point, corner->point),
         on = vec3_sub(corner[1].point, corner->point);
    double lengths[] = {vec3_length(back), vec3_length(on)};
    return MIN(lengths[0], lengths[1]) > level_units(level, KNOT / 2) &&
           fabs(vec3_dot(back, corner->along) / lengths[0] +
                vec3_dot(on, corner->along) / lengths[1]) > SNAGGING_PULL;
}

static bool has_overrun(const Corner *corner, const Level *level)
{
    double most = level_units(level, SETTLED);
    return corner->low > most || corner->high < -most;
}

// True if any corner is loose then. Most snags are in nooks and stay, so they are not always tried.
static bool loosen(Route *route, const Level *level, bool frees_snags)
{
    bool is_any_loose = false;
    for (guint i = 1; i + 1 < route->len; i++) {
        Corner *corner = route_at(route, i);
        corner->is_loose |= is_slack(route, i, level) || has_overrun(corner, level) ||
                            (frees_snags && is_snagged(corner, level));
        is_any_loose |= corner->is_loose;
    }
    return is_any_loose;
}

static bool slide_and_mend(Route *route, const Level *level, Check check, double overrun)
{
    Corner before[ROUTE_POINTS_MAX];
    guint count = route->len;
    memcpy(before, route->data, count * sizeof(Corner));
    slide(route, level, overrun);
    for (guint i = 0; i < count; i++)
        before[i].is_wedged |= has_overrun(route_at(route, i), level);
    if (mend(route, level, check, 0))
        return true;
    g_array_set_size(route, count);
    memcpy(route->data, before, count * sizeof(Corner));
    return false;
}

// False if it has had to leave the route as it was.
static bool slide_safely(Route *route, const Level *level, Check check)
{
    return slide_and_mend(route, level, check, level_units(level, OVERRUN)) ||
           slide_and_mend(route, level, check, 0);
}

// Round a vertex, corners can each seem to press and yet be in a knot that a leg could pass by.
static void cut_knots(Route *route, const Level *level)
{
    for (guint from = 0; from + 3 < route->len; from++) {
        guint last = from + 1;
        while (last + 2 < route->len &&
               vec3_distance(route_at(route, from + 1)->point, route_at(route, last + 1)->point) <
                   level_units(level, KNOT))
            last++;
        for (guint kept = from + 1; last > from + 2 && kept < last; kept++) {
            if (!leg_is_clear(level, route_at(route, kept)->point,
                              route_at(route, last + 1)->point))
                continue;
            route_at(route, last + 1)->is_gauged = false;
            g_array_remove_range(route, kept + 1, last - kept);
            break;
        }
    }
}

static void tighten(Route *route, const Level *level)
{
    double length = INFINITY;
    for (int round = 0; round < ROUNDS_MAX && loosen(route, level, round < 2); round++) {
        route_wrap(route, level);
        cut_knots(route, level);
        slide_safely(route, level, CHECK_MOVED);
        double before = length;
        length = route_length(route);
        if (before - length < level_units(level, WORTHWHILE))
            break;
    }
    if (loosen(route, level, true))
        route_wrap(route, level);
}

static bool follow(Route *route, const Level *level, Vec3 start, Vec3 end)
{
    route_at(route, 0)->point = start;
    route_end(route)->point = end;
    // Edges are looked for only from legs that are known to be clear.
    bool has_slid = slide_safely(route, level, CHECK_DRIFTED);
    if (has_slid && !loosen(route, level, false))
        return true;
    if (!mend(route, level, CHECK_MOVED, level_units(level, MENDING_REACH)))
        return false;
    tighten(route, level);
    return true;
}

// How many corners from the start a small move of it still shifts by enough to be heard.
static guint count_near(const Route *route, const Level *level)
{
    guint last = 0;
    for (double length = 0;
         last + 1 < route->len && (last < 3 || length < level_units(level, NEAR)); last++)
        length += vec3_distance(route_at(route, last)->point, route_at(route, last + 1)->point);
    return last;
}

// Most often only the listener has moved, and then the far part of a long route is left as it is.
bool route_follow(Route *route, const Level *level, Vec3 start, Vec3 end)
{
    guint last = count_near(route, level);
    if (last + 2 >= route->len || vec3_differ(end, route_end(route)->point))
        return follow(route, level, start, end);
    g_autoptr(Route) near = g_array_append_vals(route_new(), route->data, last + 1);
    if (!follow(near, level, start, route_end(near)->point) ||
        route->len + near->len - last > ROUTE_POINTS_MAX)
        return false;
    g_array_prepend_vals(g_array_remove_range(route, 0, last + 1), near->data, near->len);
    return !is_slack(route, near->len - 1, level) || follow(route, level, start, end);
}

bool route_pull(Route *route, const Level *level)
{
    if (!mend(route, level, CHECK_ALL, level_units(level, MENDING_REACH)))
        return false;
    route_wrap(route, level);
    cut_knots(route, level);
    slide_safely(route, level, CHECK_MOVED);
    tighten(route, level);
    return true;
}

static void carry_corner(Corner *corner, const Obstacle *was, const Obstacle *now)
{
    if (!was || !now || now->mesh != was->mesh) {
        *corner = corner_loose(corner->point);
    } else if (!obstacle_stands_as(was, now)) {
        const Basis *old = &was->pose.axes, *new = &now->pose.axes;
        corner->point = transform_point(
            &now->pose, basis_to_local(old, vec3_sub(corner->point, was->pose.origin)));
        corner->along = basis_to_world(new, basis_to_local(old, corner->along));
        corner->out = basis_to_world(new, basis_to_local(old, corner->out));
    }
}

bool route_carry(Route *route, const Level *from, const Level *to)
{
    for (guint i = 0; i < route->len; i++) {
        Corner *corner = route_at(route, i);
        int geometry = corner->geometry;
        if (corner_has_edge(corner))
            carry_corner(corner, level_obstacle(from, geometry), level_obstacle(to, geometry));
        else
            corner->is_loose = true;
        corner->is_gauged = corner->is_wedged = false;
    }
    return mend(route, to, CHECK_ALL, level_units(to, MENDING_REACH)) &&
           follow(route, to, route_at(route, 0)->point, route_end(route)->point);
}

double route_estimate(Route *route, const Level *level)
{
    for (guint count = 0; count != route->len;) {
        count = route->len;
        for (guint i = 1; i + 1 < route->len; i++)
            if (!corner_has_edge(route_at(route, i)) || is_slack(route, i, level))
                g_array_remove_index(route, i--);
        slide(route, level, level_units(level, OVERRUN));
    }
    return route_length(route);
}
