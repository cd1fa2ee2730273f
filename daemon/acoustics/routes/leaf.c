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

static void consider(void *data, const Obstacle *obstacle)
{
    Search *search = data;
    Slab slab = slab_of(obstacle);
    double metre = level_units(search->level, 0.5); // of the whole, for each of a half
    if (search->count < search->room && slab.halves[0] <= THICKEST * metre &&
        MIN(slab.halves[1], slab.halves[2]) >= NARROWEST * metre &&
        MAX(slab.halves[1], slab.halves[2]) <= WIDEST * metre &&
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
