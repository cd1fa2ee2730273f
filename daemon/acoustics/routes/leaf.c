#include "daemon/acoustics/routes/leaf.h"

#include "daemon/acoustics/routes/route.h"

// In metres.
static const double THICKEST = 0.35, NARROWEST = 0.4, WIDEST = 6;

// A mesh's bounds, along its own axes from the thinnest on.
typedef struct {
    Vec3 middle, axes[3];
    double halves[3];
} Slab;

static Slab slab_of(const Obstacle *obstacle)
{
    Box box = obstacle->mesh->bounds;
    Vec3 half = vec3_scale(vec3_sub(box.high, box.low), 0.5);
    const double halves[] = {half.x, half.y, half.z};
    const Basis *axes = &obstacle->pose.axes;
    const Vec3 directions[] = {axes->right, axes->up, axes->forward};
    int thinnest = half.x <= MIN(half.y, half.z) ? 0 : half.y <= half.z ? 1 : 2;
    Slab slab = {transform_point(&obstacle->pose, box_centre(box))};
    for (int i = 0; i < 3; i++) {
        slab.axes[i] = directions[(thinnest + i) % 3];
        slab.halves[i] = halves[(thinnest + i) % 3];
    }
    return slab;
}

typedef struct {
    const Level *level;
    Box box;
    int *geometries, count, room;
} Search;

static bool is_leaf(const Slab *slab, const Level *level)
{
    return 2 * slab->halves[0] <= level_units(level, THICKEST) &&
           2 * MIN(slab->halves[1], slab->halves[2]) >= level_units(level, NARROWEST) &&
           2 * MAX(slab->halves[1], slab->halves[2]) <= level_units(level, WIDEST);
}

static void consider(void *data, const Obstacle *obstacle)
{
    Search *search = data;
    Slab slab = slab_of(obstacle);
    if (search->count < search->room && is_leaf(&slab, search->level) &&
        box_holds(&search->box, slab.middle))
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

typedef struct {
    const Level *level;
    Vec3 point;
    double distance;
    bool is_near;
} Nearness;

static void measure_nearness(void *data, const Obstacle *obstacle)
{
    Nearness *nearness = data;
    Slab slab = slab_of(obstacle);
    bool is_near = is_leaf(&slab, nearness->level);
    for (int axis = 1; axis < 3; axis++)
        is_near &= fabs(fabs(vec3_dot(vec3_sub(nearness->point, slab.middle), slab.axes[axis])) -
                        slab.halves[axis]) < nearness->distance;
    nearness->is_near |= is_near;
}

bool leaf_corner_is_near(const Level *level, Vec3 point, double distance)
{
    Nearness nearness = {level, point, distance};
    level_visit(level, box_grown((Box){point, point}, distance), measure_nearness, &nearness);
    return nearness.is_near;
}
