#include "tests/support/plan.h"

static const double SLAB = 0.2, STAIR_WIDTH = 0.9, HAIR = 1e-7;

Soup *soup_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(double));
}

static void add_face(Soup *soup, Vec3 corner, Vec3 u, Vec3 v, double tile)
{
    int across = tile > 0 ? (int)ceil(vec3_length(u) / tile) : vec3_length(u) > 0;
    int up = tile > 0 ? (int)ceil(vec3_length(v) / tile) : vec3_length(v) > 0;
    static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < across * up * 6; i++) {
        int column = i / 6 % across + steps[i % 6][0], row = i / 6 / across + steps[i % 6][1];
        Vec3 point = vec3_add(corner, vec3_add(vec3_scale(u, (double)column / across),
                                               vec3_scale(v, (double)row / up)));
        g_array_append_vals(soup, (double[]){point.x, point.y, point.z}, 3);
    }
}

// Opposite faces are wound alike, so half of the normals point inwards.
void soup_add_box(Soup *soup, Vec3 low, Vec3 high, double tile)
{
    const Vec3 edges[] = {{high.x - low.x, 0, 0}, {0, high.y - low.y, 0}, {0, 0, high.z - low.z}};
    for (int axis = 0; axis < 3; axis++) {
        add_face(soup, low, edges[(axis + 1) % 3], edges[(axis + 2) % 3], tile);
        add_face(soup, vec3_add(low, edges[axis]), edges[(axis + 1) % 3], edges[(axis + 2) % 3],
                 tile);
    }
}

Vec3 point_placed(Vec3 point, double radians, Vec3 offset)
{
    double c = cos(radians), s = sin(radians);
    return vec3_add(offset, (Vec3){c * point.x - s * point.z, point.y, s * point.x + c * point.z});
}

void soup_place(Soup *soup, double radians, Vec3 offset)
{
    for (double *xyz = (double *)soup->data; xyz < (double *)soup->data + soup->len; xyz += 3)
        vec3_store(xyz, point_placed(vec3_from(xyz), radians, offset));
}

char *soup_to_obj(const Soup *soup)
{
    GString *obj = g_string_new(NULL);
    for (guint i = 0; i < soup->len; i += 3) {
        Vec3 point = vec3_from(&g_array_index(soup, double, i));
        g_string_append_printf(obj, "v %.6f %.6f %.6f\n%s", point.x, point.y, point.z,
                               i % 9 == 6 ? "f -3 -2 -1\n" : "");
    }
    return g_string_free(obj, FALSE);
}

static void add_block(Plan *plan, Footprint block, double bottom, double top)
{
    soup_add_box(plan->soup, (Vec3){block.low[0], bottom, block.low[1]},
                 (Vec3){block.high[0], top, block.high[1]}, plan->shape.tile);
    if (bottom == 0)
        g_array_append_val(plan->blocks, block);
}

// The wall that runs along `axis` from a corner of the rooms. A door's place is drawn if `random`
// is given.
static void add_wall(Plan *plan, int x, int z, int axis, double floor, GRand *random)
{
    const PlanShape *shape = &plan->shape;
    double half = shape->wall / 2, top = floor + PLAN_STOREY;
    Footprint wall = {{x * shape->room - half, z * shape->room - half},
                      {x * shape->room + half, z * shape->room + half}};
    wall.high[axis] += shape->room;
    if (!random)
        return add_block(plan, wall, floor, top);
    Footprint before = wall, door = wall, after = wall;
    before.high[axis] = door.low[axis] =
        wall.low[axis] + g_rand_double_range(random, 0.6, shape->room - shape->door - 0.4);
    after.low[axis] = door.high[axis] = door.low[axis] + shape->door;
    add_block(plan, before, floor, top);
    add_block(plan, after, floor, top);
    add_block(plan, door, floor + PLAN_DOOR_HEIGHT, top);
    if (floor > 0)
        return;
    g_array_append_val(plan->doors, door);
    for (int i = 0; i < 4; i++)
        g_array_append_vals(
            plan->jambs,
            &(Vec3){(i & 1 ? door.high : door.low)[0], 0, (i & 2 ? door.high : door.low)[1]}, 1);
}

// Each room but the first has a door to the one before it in its row or in its column.
static void add_storey(Plan *plan, double floor, GRand *random)
{
    const PlanShape *shape = &plan->shape;
    for (int x = 0; x <= shape->across; x++) {
        for (int z = 0; z <= shape->deep; z++) {
            int needed = x == 0 ? 0 : z == 0 ? 1 : g_rand_boolean(random);
            bool is_room = x < shape->across && z < shape->deep;
            for (int axis = 0; axis < 2; axis++) {
                bool has_door = is_room && (axis ? x : z) > 0 &&
                                (axis == needed || g_rand_double(random) < shape->door_share);
                if (axis ? z < shape->deep : x < shape->across)
                    add_wall(plan, x, z, axis, floor, has_door ? random : NULL);
            }
        }
    }
}

// The slab under a storey, and the stair that comes up through it.
static void add_slab(Plan *plan, int storey, bool has_stair)
{
    const PlanShape *shape = &plan->shape;
    double y = storey * PLAN_STOREY, width = shape->across * shape->room,
           depth = shape->deep * shape->room;
    Vec3 low = {-shape->wall, y - SLAB, -shape->wall},
         high = {width + shape->wall, y, depth + shape->wall};
    if (!has_stair)
        return soup_add_box(plan->soup, low, high, shape->tile);
    double left = storey % 2 ? 1.2 : shape->room - 2.1, right = left + STAIR_WIDTH, near = 1,
           far = 4.5;
    soup_add_box(plan->soup, low, (Vec3){left, y, high.z}, shape->tile);
    soup_add_box(plan->soup, (Vec3){right, low.y, low.z}, high, shape->tile);
    soup_add_box(plan->soup, (Vec3){left, low.y, low.z}, (Vec3){right, y, near + 0.5}, shape->tile);
    soup_add_box(plan->soup, (Vec3){left, low.y, far}, (Vec3){right, y, high.z}, shape->tile);
    for (int step = 0, steps = 15; step < steps; step++)
        soup_add_box(plan->soup, (Vec3){left, y - PLAN_STOREY, near + (far - near) * step / steps},
                     (Vec3){right, y - PLAN_STOREY * (steps - 1 - step) / steps,
                            near + (far - near) * (step + 1) / steps},
                     0);
}

static bool is_crossed(Footprint block, Vec3 a, Vec3 b)
{
    double enter = 0, leave = 1;
    for (int axis = 0; axis < 2; axis++) {
        double from = axis ? a.z : a.x, span = (axis ? b.z : b.x) - from;
        double low = block.low[axis] + HAIR, high = block.high[axis] - HAIR;
        if (span == 0 && (from < low || from > high))
            return false;
        if (span == 0)
            continue;
        enter = fmax(enter, fmin((low - from) / span, (high - from) / span));
        leave = fmin(leave, fmax((low - from) / span, (high - from) / span));
    }
    return enter < leave;
}

static double sight(const Plan *plan, Vec3 a, Vec3 b)
{
    for (guint i = 0; i < plan->blocks->len; i++)
        if (is_crossed(g_array_index(plan->blocks, Footprint, i), a, b))
            return INFINITY;
    return hypot(a.x - b.x, a.z - b.z);
}

Plan *plan_new(PlanShape shape, GRand *random)
{
    shape.storeys = MAX(shape.storeys, 1);
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){shape, soup_new(), g_array_new(FALSE, FALSE, sizeof(Footprint)),
                   g_array_new(FALSE, FALSE, sizeof(Vec3)),
                   g_array_new(FALSE, FALSE, sizeof(Footprint))};
    for (int storey = 0; storey <= shape.storeys; storey++) {
        add_slab(plan, storey, storey > 0 && storey < shape.storeys);
        if (storey < shape.storeys)
            add_storey(plan, storey * PLAN_STOREY, random);
    }
    soup_place(plan->soup, shape.radians, shape.offset);
    const Vec3 *jambs = (Vec3 *)plan->jambs->data;
    guint count = plan->jambs->len;
    plan->between = g_new(double, count *count);
    for (guint i = 0; i < count; i++)
        for (guint j = 0; j <= i; j++)
            plan->between[i * count + j] = plan->between[j * count + i] =
                sight(plan, jambs[i], jambs[j]);
    return plan;
}

void plan_free(Plan *plan)
{
    g_array_unref(plan->soup);
    g_array_unref(plan->blocks);
    g_array_unref(plan->jambs);
    g_array_unref(plan->doors);
    g_free(plan->between);
    g_free(plan);
}

Vec3 plan_room_point(const Plan *plan, int room, GRand *random)
{
    const PlanShape *shape = &plan->shape;
    int column = room % shape->across, row = room / shape->across % shape->deep;
    int storey = room / shape->across / shape->deep;
    double margin = shape->wall / 2 + 0.3;
    double x = column * shape->room + g_rand_double_range(random, margin, shape->room - margin);
    double z = row * shape->room + g_rand_double_range(random, margin, shape->room - margin);
    return (Vec3){x, storey * PLAN_STOREY + g_rand_double_range(random, 0.3, 1.8), z};
}

Vec3 plan_any_point(const Plan *plan, GRand *random)
{
    const PlanShape *shape = &plan->shape;
    return plan_room_point(
        plan, g_rand_int_range(random, 0, shape->across * shape->deep * shape->storeys), random);
}

// Dijkstra's method over the jambs. Walls are upright, so the way climbs evenly once it is
// unfolded.
Shortest plan_shortest(const Plan *plan, Vec3 start, Vec3 end)
{
    const Vec3 *jambs = (Vec3 *)plan->jambs->data;
    int count = (int)plan->jambs->len, first = -1;
    g_autofree double *left = g_new(double, count);
    g_autofree int *next = g_new(int, count);
    g_autofree bool *is_done = g_new0(bool, count);
    for (int i = 0; i < count; i++) {
        left[i] = sight(plan, jambs[i], end);
        next[i] = -1;
    }
    double flat = sight(plan, start, end);
    for (int round = 0; round < count; round++) {
        int best = -1;
        for (int i = 0; i < count; i++)
            best = !is_done[i] && (best < 0 || left[i] < left[best]) ? i : best;
        is_done[best] = true;
        for (int i = 0; i < count; i++) {
            if (left[best] + plan->between[best * count + i] < left[i] - HAIR) {
                left[i] = left[best] + plan->between[best * count + i];
                next[i] = best;
            }
        }
        double by = left[best] < flat ? left[best] + sight(plan, start, jambs[best]) : INFINITY;
        first = by < flat - HAIR ? best : first;
        flat = first == best ? by : flat;
    }
    Shortest shortest = {hypot(flat, end.y - start.y), g_array_new(FALSE, FALSE, sizeof(Vec3))};
    for (int i = first; i >= 0; i = next[i]) {
        Vec3 corner = {jambs[i].x, end.y + (start.y - end.y) * left[i] / flat, jambs[i].z};
        g_array_append_val(shortest.corners, corner);
    }
    return shortest;
}

static void walk_to(GArray *points, Vec3 to, double step)
{
    for (Vec3 at; vec3_distance(at = g_array_index(points, Vec3, points->len - 1), to) > step;) {
        at = vec3_add(at, vec3_scale(vec3_unit(vec3_sub(to, at)), step));
        g_array_append_val(points, at);
    }
}

GArray *plan_walk(const Plan *plan, double length, double step, GRand *random)
{
    const double height = 1.6, room = plan->shape.room;
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Vec3));
    Vec3 at = {room * 0.6, height, room * 0.9};
    g_array_append_val(points, at);
    while (points->len * step < length) {
        Footprint door = g_array_index(plan->doors, Footprint,
                                       g_rand_int_range(random, 0, (int)plan->doors->len));
        Vec3 middle = {(door.low[0] + door.high[0]) / 2, height, (door.low[1] + door.high[1]) / 2};
        Vec3 centre = {(floor(at.x / room) + 0.5) * room, height,
                       (floor(at.z / room) + 0.5) * room};
        if (fmax(fabs(middle.x - centre.x), fabs(middle.z - centre.z)) > room / 2 + HAIR)
            continue;
        bool is_across = door.high[0] - door.low[0] < door.high[1] - door.low[1];
        Vec3 through = {is_across ? copysign(0.8, middle.x - centre.x) : 0, 0,
                        is_across ? 0 : copysign(0.8, middle.z - centre.z)};
        walk_to(points, centre, step);
        walk_to(points, vec3_sub(middle, through), step);
        walk_to(points, at = vec3_add(middle, through), step);
    }
    return points;
}

Vec3 plan_to_world(const Plan *plan, Vec3 point)
{
    return point_placed(point, plan->shape.radians, plan->shape.offset);
}
