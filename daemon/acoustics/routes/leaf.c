#include "daemon/acoustics/routes/leaf.h"

// In metres.
static const double BY_A_RIM = 0.06;

typedef struct {
    const Level *level;
    Box box;
    int *geometries, count, room;
} Search;

static void consider(void *data, const Obstacle *obstacle)
{
    Search *search = data;
    if (search->count < search->room && obstacle_is_leaf(obstacle, search->level) &&
        box_holds(&search->box, box_centre(obstacle->bounds)))
        search->geometries[search->count++] = (int)(obstacle - search->level->obstacles);
}

int leaves_within(const Level *level, Box box, int *geometries, int room)
{
    Search search = {level, box, .room = room};
    search.geometries = geometries;
    level_visit(level, box, consider, &search);
    return search.count;
}

void leaf_way_round(const Level *level, int geometry, int face, int rim, Vec3 way[LEAF_WAY_POINTS])
{
    Slab slab = slab_of(&level->obstacles[geometry]);
    double clearance = level_units(level, ROUTE_CLEARANCE);
    int axis = 1 + rim / 2;
    Vec3 out = vec3_scale(slab.axes[0], (slab.halves[0] + clearance) * (face ? -1 : 1));
    Vec3 aside = vec3_scale(slab.axes[axis], (slab.halves[axis] + clearance) * (rim % 2 ? -1 : 1));
    way[0] = vec3_add(slab.middle, out);
    way[1] = vec3_add(way[0], aside);
    way[3] = vec3_sub(slab.middle, out);
    way[2] = vec3_add(way[3], aside);
}

Vec3 leaf_forecourt(const Level *level, int geometry, int face)
{
    Vec3 way[LEAF_WAY_POINTS];
    leaf_way_round(level, geometry, face, 0, way);
    Ray out = {way[0], vec3_unit(vec3_sub(way[0], way[3])), level_units(level, LEAF_FORECOURT)};
    Hit hit;
    return ray_at(&out, level_nearest(level, out, &hit) ? 0.9 * hit.distance : out.length);
}

bool leaf_way_is_clear(const Level *level, const Vec3 way[LEAF_WAY_POINTS])
{
    return leg_is_clear(level, way[1], way[2]) && leg_is_clear(level, way[0], way[1]) &&
           leg_is_clear(level, way[2], way[3]);
}

static bool rim_is_clear(const Level *level, int geometry, int rim)
{
    Vec3 way[LEAF_WAY_POINTS];
    leaf_way_round(level, geometry, 0, rim, way);
    return leaf_way_is_clear(level, way);
}

typedef struct {
    const Level *level;
    const Obstacle *leaf;
} Finding;

static void note_leaf(void *data, const Obstacle *obstacle)
{
    Finding *finding = data;
    if (obstacle_is_leaf(obstacle, finding->level))
        finding->leaf = obstacle;
}

// The narrowest corner that is by a leaf, or 0, and that leaf.
static guint find_corner(const Level *level, const Route *route, const Obstacle **leaf)
{
    guint found = 0;
    for (guint i = 1; i + 1 < route->len; i++) {
        const Corner *corner = route_at(route, i);
        Finding finding = {level};
        Box near = box_grown((Box){corner->point, corner->point}, level_units(level, BY_A_RIM / 4));
        if (!found || corner->gap < route_at(route, found)->gap)
            level_visit(level, near, note_leaf, &finding);
        found = finding.leaf ? i : found;
        *leaf = finding.leaf ? finding.leaf : *leaf;
    }
    return found;
}

static bool is_amid_rim(const Level *level, const Slab *slab, int rim, Vec3 point)
{
    Vec3 offset = vec3_sub(point, slab->middle);
    int out = 1 + rim / 2, along = 3 - out;
    double near = level_units(level, BY_A_RIM);
    return vec3_dot(offset, slab->axes[out]) * (rim % 2 ? -1 : 1) > slab->halves[out] - near &&
           fabs(vec3_dot(offset, slab->axes[along])) < slab->halves[along] - near;
}

// Adds a way round the rim that leads from the route's end towards `to`. False if there is none.
static bool add_way_round(Route *route, const Level *level, int geometry, int rim, Vec3 to)
{
    for (int face = 0; face < 2; face++) {
        Vec3 way[LEAF_WAY_POINTS];
        leaf_way_round(level, geometry, face, rim, way);
        if (!leaf_way_is_clear(level, way))
            return false;
        Vec3 before = leaf_forecourt(level, geometry, face),
             after = leaf_forecourt(level, geometry, !face);
        if (!leg_is_clear(level, route_end(route)->point, before) ||
            !leg_is_clear(level, after, to))
            continue;
        route_add(route, before);
        for (int i = 0; i < LEAF_WAY_POINTS; i++)
            route_add(route, way[i]);
        route_add(route, after);
        return true;
    }
    return false;
}

int leaf_other_ways(const Level *level, const Route *route, Route *others[LEAF_RIMS])
{
    const Obstacle *leaf = NULL;
    guint first = find_corner(level, route, &leaf), last = first;
    if (!leaf || route->len + LEAF_WAY_POINTS + 2 > ROUTE_POINTS_MAX)
        return 0;
    Vec3 point = route_at(route, first)->point;
    Box near = box_grown(leaf->bounds, level_units(level, LEAF_FORECOURT));
    while (first > 1 && box_holds(&near, route_at(route, first - 1)->point))
        first--;
    while (last + 2 < route->len && box_holds(&near, route_at(route, last + 1)->point))
        last++;
    Slab slab = slab_of(leaf);
    const Corner *rest = route_at(route, last + 1);
    int count = 0;
    for (int rim = 0; rim < LEAF_RIMS; rim++) {
        g_autoptr(Route) other = g_array_append_vals(route_new(), route->data, first);
        if (!is_amid_rim(level, &slab, rim, point) &&
            add_way_round(other, level, (int)(leaf - level->obstacles), rim, rest->point))
            others[count++] =
                g_array_append_vals(g_steal_pointer(&other), rest, route->len - last - 1);
    }
    return count;
}

bool leaf_has_opened(const Level *was, const Level *now, int geometry)
{
    for (int rim = 0; rim < LEAF_RIMS; rim++)
        if (!rim_is_clear(was, geometry, rim) && rim_is_clear(now, geometry, rim))
            return true;
    return false;
}

typedef struct {
    const Level *level;
    Vec3 from, to;
    Crossing *found;
    int count;
} Crossings;

// Adds the rim that runs along one of the slab's axes, if the point is by it.
static void add_rim(Crossing *crossing, const Level *level, const Slab *slab, int axis, Vec3 point)
{
    double near = level_units(level, BY_A_RIM), clearance = level_units(level, ROUTE_CLEARANCE);
    Vec3 along = slab->axes[axis], outward = slab->axes[3 - axis];
    double on = vec3_dot(vec3_sub(point, slab->middle), along), length = slab->halves[axis];
    double out = vec3_dot(vec3_sub(point, slab->middle), outward), width = slab->halves[3 - axis];
    if (fabs(fabs(out) - width) > near || fabs(on) > length + near)
        return;
    point = vec3_add(slab->middle, vec3_scale(along, CLAMP(on, near - length, length - near)));
    // A route grazes the frame, so this keeps a little nearer to the rim than it does.
    double off_rim = MAX(0.75 * (fabs(out) - width), clearance / 6);
    point = vec3_add(point, vec3_scale(outward, copysign(width + off_rim, out)));
    Vec3 half = vec3_scale(crossing->across, slab->halves[0] + clearance);
    if (!leg_is_clear(level, vec3_sub(point, half), vec3_add(point, half)))
        return;
    crossing->rims[crossing->rim_count].point = point;
    crossing->rims[crossing->rim_count++].along = along;
}

static void add_crossing(void *data, const Obstacle *obstacle)
{
    Crossings *crossings = data;
    if (!obstacle_is_leaf(obstacle, crossings->level))
        return;
    Slab slab = slab_of(obstacle);
    double before = vec3_dot(vec3_sub(crossings->from, slab.middle), slab.axes[0]);
    double after = vec3_dot(vec3_sub(crossings->to, slab.middle), slab.axes[0]);
    if ((before > 0) == (after > 0) || crossings->count == CROSSINGS_MAX)
        return;
    Vec3 point = vec3_between(crossings->from, crossings->to, before / (before - after));
    Crossing *crossing = &crossings->found[crossings->count];
    *crossing = (Crossing){slab.axes[0]};
    for (int axis = 1; axis < 3; axis++)
        add_rim(crossing, crossings->level, &slab, axis, point);
    // The crack at the hinge says nothing of how far the door is open.
    for (int i = 0; i < 2 && crossing->rim_count == 2; i++) {
        Vec3 off = vec3_rejected(vec3_sub(crossing->rims[i].point, obstacle->pose.origin),
                                 crossing->rims[i].along);
        if (vec3_length(off) < level_units(crossings->level, 2 * BY_A_RIM)) {
            crossing->rims[i] = crossing->rims[--crossing->rim_count];
            crossing->is_by_hinge = true;
        }
    }
    crossings->count += crossing->rim_count > 0;
}

int leaf_crossings(const Level *level, Vec3 from, Vec3 to, Crossing found[CROSSINGS_MAX])
{
    Crossings crossings = {level, from, to, found};
    Box leg = box_including((Box){from, from}, to);
    level_visit(level, box_grown(leg, level_units(level, BY_A_RIM)), add_crossing, &crossings);
    return crossings.count;
}
