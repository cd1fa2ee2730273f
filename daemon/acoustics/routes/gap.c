#include "daemon/acoustics/routes/gap.h"

#include "daemon/acoustics/routes/barrier.h"
#include "daemon/acoustics/routes/leaf.h"

enum { ASIDE_TRIES = 12, WEDGE_STEPS = 5, VERTEX_EDGES_MAX = 12 };

// In metres.
static const double NEAR = 1.2;   // how much of a route either side of a point bears on its gap
static const double WINDOW = 0.6; // how far round a point walls are looked for
static const double OFF_A_VERTEX = 0.06;
static const double ASIDE = 0.35; // how far from a route a wider place counts as its own
static const double DISTINCT =
    0.02;                        // how far a leg through a gap may move before it is measured again
static const double STALE = 0.5; // and anything else
static const double ONE_PLACE = 1; // gaps within this of each other are one
static const double CRACK = 0.1;   // at its widest
static const double KNOT = 4 * ROUTE_CLEARANCE;
static const double WEDGE_STEP = 0.08; // the first along a wedge; each is twice the last

// How much more a wedge widens over twice the distance. A gap that does otherwise has only ended.
static const double WIDENING_LEAST = 1.4, WIDENING_MOST = 2.6;

// About `point`, which lies between the route's corners `before` and `after`.
static Stretch stretch_about(const Route *route, guint before, Vec3 point, guint after,
                             const Level *level)
{
    guint first = before, last = after, most = STRETCH_POINTS_MAX / 2 - 1;
    double near = level_units(level, NEAR);
    while (first > 0 && before - first < most &&
           vec3_distance(route_at(route, first)->point, point) < near)
        first--;
    while (last + 1 < route->len && last - after < most &&
           vec3_distance(route_at(route, last)->point, point) < near)
        last++;
    Stretch stretch = {.middle = (int)(before - first + 1)};
    for (guint i = first; i <= before; i++)
        stretch.points[stretch.count++] = route_at(route, i)->point;
    stretch.points[stretch.count++] = point;
    for (guint i = after; i <= last; i++)
        stretch.points[stretch.count++] = route_at(route, i)->point;
    return stretch;
}

// The stretch without the corners that are close to its middle.
static Stretch straightened(const Stretch *stretch, double close)
{
    Stretch rest = {0};
    for (int i = 0; i < stretch->count; i++) {
        rest.middle = i == stretch->middle ? rest.count : rest.middle;
        if (i == 0 || i == stretch->middle || i + 1 == stretch->count ||
            vec3_distance(stretch->points[i], stretch->points[stretch->middle]) > close)
            rest.points[rest.count++] = stretch->points[i];
    }
    return rest;
}

// Places round a stretch's middle, in the plane across it.
typedef struct {
    Basis view;
    Vec3 places[ASIDE_TRIES];
    // A bit for each by which the stretch could pass, and by the next too. One alone may be in line
    // with a crack.
    unsigned pairs;
} Ring;

static Ring ring_round(const Level *level, const Stretch *stretch, double radius)
{
    const Vec3 *middle = &stretch->points[stretch->middle];
    Vec3 onward =
        vec3_sub(vec3_unit(vec3_sub(middle[1], *middle)), vec3_unit(vec3_sub(middle[-1], *middle)));
    Ring ring = {basis_looking_along(onward, &level->space->axes)};
    unsigned clear = 0;
    for (int try = 0; try < ASIDE_TRIES; try++) {
        double angle = 2 * G_PI * try / ASIDE_TRIES;
        Vec3 place = vec3_add(*middle, basis_to_world(&ring.view, (Vec3){radius * cos(angle),
                                                                         radius * sin(angle), 0}));
        ring.places[try] = place;
        clear |= (unsigned)(leg_is_clear(level, middle[-1], place) &&
                            leg_is_clear(level, place, middle[1]))
                 << try;
    }
    ring.pairs = clear & (clear >> 1 | clear << (ASIDE_TRIES - 1));
    return ring;
}

// The widest of the places round the stretch's middle by which it could pass instead, if that is
// plainly wider than `gap`.
static double gap_aside(const Level *level, Stretch moved, Vec3 normal, double gap)
{
    Ring ring = ring_round(level, &moved, level_units(level, ASIDE));
    double window = level_units(level, WINDOW + ASIDE);
    for (int try = 0; try < ASIDE_TRIES && gap < level_units(level, GAP_WIDE); try++) {
        if (!(ring.pairs >> try & 1))
            continue;
        moved.points[moved.middle] =
            vec3_between(ring.places[try], ring.places[(try + 1) % ASIDE_TRIES], 0.5);
        double there = section_gap(level, &moved, normal, window);
        for (int axis = 0; axis < 2 && there > gap + level_units(level, DISTINCT); axis++)
            there = fmin(there,
                         section_gap(level, &moved, axis ? ring.view.up : ring.view.right, window));
        gap = there > gap + level_units(level, DISTINCT) ? there : gap;
    }
    return gap;
}

// Any plane through the corner of a doorway finds the jamb and the lintel close together. So where
// a gap seems narrow, places beside it are tried. Along a crack those are no wider.
static double widened(const Level *level, const Stretch *stretch, Vec3 normal, double gap)
{
    const double skipped[] = {ASIDE, DISTINCT};
    for (int i = 0, count = 0; i < 2 && gap < level_units(level, GAP_WIDE); i++) {
        Stretch rest = straightened(stretch, level_units(level, skipped[i]));
        if (rest.count != count)
            gap = gap_aside(level, rest, normal, gap);
        count = rest.count;
    }
    return gap;
}

// The gain that is left if the stretch must bend to pass through `aside` in place of its middle.
static double cost_of_bending(const Level *level, const Stretch *stretch, Vec3 aside)
{
    Vec3 from = stretch->points[0], middle = stretch->points[stretch->middle];
    Vec3 to = stretch->points[stretch->count - 1];
    double straight = vec3_distance(from, to);
    double as_is = vec3_distance(from, middle) + vec3_distance(middle, to) - straight;
    double bent = vec3_distance(from, aside) + vec3_distance(aside, to) - straight;
    return sqrt(fmin(barrier_loss(level, as_is) / barrier_loss(level, bent), 1));
}

// A taut route slides into the tip of a wedge, as between a stair and the ceiling, but the sound
// passes where that is wide. `way` is along an edge. `bent` is the route, if `stretch` is not.
static double gap_along(const Level *level, const Stretch *stretch, const Stretch *bent, Vec3 way,
                        double gap)
{
    Vec3 centre = stretch->points[stretch->middle];
    double best = gap, wide = level_units(level, GAP_WIDE), last = gap;
    for (int step = 0; step < WEDGE_STEPS && last < wide; step++) {
        Vec3 shift = vec3_scale(way, ldexp(level_units(level, WEDGE_STEP), step));
        Stretch moved = *stretch;
        for (int i = 0; i < moved.count; i++)
            moved.points[i] = vec3_add(moved.points[i], shift);
        if (!leg_is_clear(level, centre, moved.points[moved.middle]))
            break;
        double there = section_gap(level, &moved, way, level_units(level, WINDOW));
        double widening = (there - gap) / (last - gap);
        if (there < gap + level_units(level, WEDGE_STEP) / 100 ||
            (step && (widening > WIDENING_MOST || (widening < WIDENING_LEAST && there < wide))))
            break;
        if (step)
            best = fmax(best, there * cost_of_bending(level, bent, moved.points[moved.middle]));
        last = there;
    }
    return best;
}

// The wedge over a stair widens in steps, so it is as good as it is a step further along its edge.
// A crack that seems to do so has only ended.
static double gap_a_step_along(const Level *level, const Stretch *stretch, Vec3 way, double gap)
{
    Stretch moved = straightened(stretch, level_units(level, DISTINCT));
    Vec3 *middle = &moved.points[moved.middle];
    *middle = vec3_add(*middle, vec3_scale(way, level_units(level, ASIDE)));
    return gap > level_units(level, CRACK) && leg_is_clear(level, middle[-1], *middle) &&
                   leg_is_clear(level, *middle, middle[1])
               ? fmin(section_gap(level, &moved, way, level_units(level, WINDOW)),
                      WIDENING_MOST * gap)
               : gap;
}

static double widened_by_edge(const Level *level, const Stretch *stretch, const Stretch *bent,
                              Vec3 edge, double gap)
{
    double widest = gap;
    for (int try = 0; try < 4 && widest < level_units(level, GAP_WIDE); try++) {
        Vec3 way = vec3_scale(edge, try % 2 ? -1 : 1);
        widest = fmax(widest, try < 2 ? gap_a_step_along(level, stretch, way, gap)
                                      : gap_along(level, stretch, bent, way, gap));
    }
    return widened(level, stretch, edge, widest);
}

// A corner with no edge has no plane to be measured in. Rays show roughly how
// much room there is: twice the space between the places of the widest ring that has a pair.
static double room_round(const Level *level, const Stretch *stretch)
{
    Stretch rest = straightened(stretch, level_units(level, OFF_A_VERTEX * 2));
    for (int halvings = 0; halvings < 5; halvings++) {
        double radius = ldexp(level_units(level, GAP_WIDE), -halvings);
        if (ring_round(level, &rest, radius).pairs)
            return radius;
    }
    return 0;
}

// The edges that meet at the vertices close to a point.
typedef struct {
    Vec3 point;
    double reach;
    int count;
    Vec3 ways[VERTEX_EDGES_MAX]; // from the vertex
} Vertices;

static void add_edge(Vertices *near, Vec3 way)
{
    for (int i = 0; i < near->count; i++)
        if (vec3_dot(near->ways[i], way) > 0.9999)
            return;
    if (near->count < VERTEX_EDGES_MAX)
        near->ways[near->count++] = way;
}

static void note_vertices(void *data, const Vec3 corners[3])
{
    Vertices *near = data;
    for (int i = 0; i < 3; i++) {
        Vec3 apart = vec3_sub(corners[i], near->point);
        for (int j = 1; j < 3 && vec3_dot(apart, apart) < near->reach * near->reach; j++)
            add_edge(near, vec3_unit(vec3_sub(corners[(i + j) % 3], corners[i])));
    }
}

static double corner_gap(const Route *route, guint index, const Level *level)
{
    const Corner *corner = route_at(route, index);
    if (index + 1 == route->len)
        return level_units(level, GAP_WIDE);
    Stretch stretch = stretch_about(route, index - 1, corner->point, index + 1, level);
    Vec3 normal = corner_has_edge(corner)
                      ? corner->along
                      : vec3_unit(vec3_cross(vec3_sub(corner[-1].point, corner->point),
                                             vec3_sub(corner[1].point, corner->point)));
    double window = level_units(level, WINDOW), off = level_units(level, OFF_A_VERTEX);
    double gap = section_gap(level, &stretch, normal, window);
    // By a vertex, the plane may just miss what is across the gap, or lie in another crack.
    Vertices near = {corner->point, off / 2};
    level_visit_triangles(level, corner->point, off / 2, (Vec3){0}, note_vertices, &near);
    for (int side = -1; side <= 1 && near.count; side += 2) {
        Stretch beside = stretch;
        beside.points[beside.middle] = vec3_add(corner->point, vec3_scale(normal, side * off));
        gap = fmin(gap, section_gap(level, &beside, normal, window));
    }
    // And there the corner may have been given any of the edges.
    double narrowest = gap;
    gap = widened_by_edge(level, &stretch, &stretch, normal, gap);
    for (int i = 0; i < near.count && gap < level_units(level, GAP_WIDE); i++)
        gap = fmax(gap, gap_along(level, &stretch, &stretch, near.ways[i], narrowest));
    return corner_has_edge(corner) ? gap : fmin(gap, room_round(level, &stretch));
}

// A line across an open door slants into the wall. If it ended beyond that, no wider place beside
// it could be reached, and the doorway would count as the crack at the hinge.
static Vec3 clear_end(const Level *level, Vec3 point, Vec3 way)
{
    Ray ray = {point, way, level_units(level, NEAR)};
    Hit hit;
    return ray_at(&ray, level_nearest(level, ray, &hit) ? hit.distance / 2 : ray.length);
}

// Measured both as the route goes and straight across, since a route may run along inside a crack.
// 0 if neither plane finds a wall on each side.
static double gap_at_rim(const Level *level, const Stretch *bent, Vec3 rim, Vec3 across)
{
    Vec3 point = bent->points[bent->middle];
    const Stretch ways[] = {
        *bent,
        {{clear_end(level, point, vec3_scale(across, -1)), point, clear_end(level, point, across)},
         3,
         1}};
    double least = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        double gap = section_gap(level, &ways[i], rim, level_units(level, WINDOW));
        if (gap < level_units(level, GAP_WIDE))
            least = fmin(least, widened_by_edge(level, &ways[i], bent, rim, gap));
    }
    return isfinite(least) ? least : 0;
}

// The planes of a leg's corners may lie along the crack round a door, and so miss it. At the door's
// own corner, the sound takes the wider of two rims.
static double leaf_gap(Route *route, guint end, const Level *level)
{
    Crossing crossings[CROSSINGS_MAX];
    int count = leaf_crossings(level, route_at(route, end - 1)->point, route_at(route, end)->point,
                               crossings);
    double gap = level_units(level, GAP_WIDE);
    route_at(route, end)->hinge_gap = 0;
    for (const Crossing *each = crossings; each < crossings + count; each++) {
        double widest = 0;
        for (int i = 0; i < each->rim_count; i++) {
            Stretch bent = stretch_about(route, end - 1, each->rims[i].point, end, level);
            bent = straightened(&bent, level_units(level, 2 * OFF_A_VERTEX));
            widest = fmax(widest, gap_at_rim(level, &bent, each->rims[i].along, each->across));
        }
        gap = widest > 0 ? fmin(gap, widest) : gap;
        if (each->is_by_hinge)
            route_at(route, end)->hinge_gap = (float)gap;
    }
    return gap;
}

// A ray beside the leg meets one wall or the other of any gap that is not wide.
static double leg_gap(const Route *route, guint end, const Level *level)
{
    double gap = level_units(level, GAP_WIDE), margin = gap / 2;
    Ray leg = ray_between(route_at(route, end - 1)->point, route_at(route, end)->point);
    Basis view = basis_looking_along(leg.direction, &level->space->axes);
    for (int side = 0; side < 4 && leg.length > 2 * margin; side++) {
        Vec3 aside = vec3_scale(side % 2 ? view.up : view.right, side < 2 ? margin : -margin);
        Ray beside = {vec3_add(ray_at(&leg, margin / 2), aside), leg.direction,
                      leg.length - margin};
        Hit hit;
        if (!level_nearest(level, beside, &hit))
            continue;
        // A slanting wall meets the leg further on, or further back.
        double shift =
            vec3_dot(aside, hit.normal) / MIN(vec3_dot(leg.direction, hit.normal), -0.25);
        double depth =
            CLAMP(margin / 2 + hit.distance + shift, margin / 2, leg.length - margin / 2);
        // What is close to a corner has been measured there.
        if ((end > 1 && depth < 2 * margin) ||
            (end + 1 < route->len && depth > leg.length - 2 * margin))
            continue;
        Stretch stretch = stretch_about(route, end - 1, ray_at(&leg, depth), end, level);
        Vec3 normal = side % 2 ? view.right : view.up;
        gap = fmin(gap, widened(level, &stretch, normal,
                                section_gap(level, &stretch, normal, level_units(level, WINDOW))));
    }
    return gap;
}

static bool is_stale(const Corner *corner, double gap, const Level *level)
{
    bool is_wide = gap >= (float)level_units(level, GAP_WIDE);
    return !corner->is_gauged || vec3_distance(corner->point, corner->gauged) >
                                     level_units(level, is_wide ? STALE : DISTINCT);
}

static void measure(Route *route, const Level *level)
{
    bool is_due[ROUTE_POINTS_MAX] = {0};
    for (guint i = 0; i < route->len; i++) {
        const Corner *corner = route_at(route, i);
        float legs =
            MIN(i ? corner->leg_gap : INFINITY, i + 1 < route->len ? corner[1].leg_gap : INFINITY);
        is_due[i] = is_stale(corner, legs, level);
    }
    for (guint i = 0; i < route->len; i++) {
        Corner *corner = route_at(route, i);
        if (i && (is_due[i - 1] || is_due[i]))
            corner->leg_gap = (float)fmin(leg_gap(route, i, level), leaf_gap(route, i, level));
        if (!is_due[i])
            continue;
        corner->gap = i ? (float)corner_gap(route, i, level) : 0;
        corner->gauged = corner->point;
        corner->is_gauged = true;
    }
}

// A taut route slides into nooks, where a corner's own gap may be far too small. One with no edge
// goes by those that it all but touches, and one at the end of a hinge by the gap over the door.
static double gap_in_nook(const Route *route, guint index, const Level *level)
{
    const Corner *corner = route_at(route, index);
    double gap = corner->gap, wide = (float)level_units(level, GAP_WIDE);
    for (guint i = 1; gap < wide && i + 1 < route->len; i++) {
        const Corner *other = route_at(route, i);
        double apart = vec3_distance(other->point, corner->point);
        if (!corner_has_edge(corner) && apart < level_units(level, KNOT))
            gap = MAX(gap, other->gap);
        if (apart < level_units(level, WINDOW))
            gap = fmax(gap, MAX(other->hinge_gap, other[1].hinge_gap));
    }
    return gap;
}

double route_gauge(Route *route, const Level *level)
{
    measure(route, level);
    // A leg's gap is most often that of a corner at its end, and so counts with those.
    double wide = (float)level_units(level, GAP_WIDE), opening = 1, here = wide, legs = wide;
    for (guint i = 1; i < route->len; i++) {
        const Corner *corner = route_at(route, i);
        if (vec3_distance(corner[-1].point, corner->point) > level_units(level, ONE_PLACE)) {
            opening *= here / wide;
            here = wide;
        }
        here = fmin(here, gap_in_nook(route, i, level));
        legs = MIN(legs, corner->leg_gap);
    }
    return MIN(opening * here, legs) / wide;
}

double corner_opening(const Route *route, guint index, const Level *level)
{
    return corner_gap(route, index, level) / level_units(level, GAP_WIDE);
}
