#include "daemon/acoustics/level.h"

// Below this, obstacles are halved by count, wherever they are.
enum { DEPTH_MAX = 48 };

// The nodes are in the order of a walk, so a node's first child follows it.
struct LevelNode {
    Box bounds;
    const Obstacle *obstacle; // a leaf's
    int size;                 // with all that is below it
};

typedef struct {
    double centre[3];
    const Obstacle *obstacle;
} Seedling;

// Puts those first that are in the lower half of their longest span. Returns how many they are.
static int part(Seedling *each, int count)
{
    Box centres = box_empty();
    for (int i = 0; i < count; i++)
        centres = box_including(centres, vec3_from(each[i].centre));
    Vec3 span = vec3_sub(centres.high, centres.low);
    int axis = span.x >= MAX(span.y, span.z) ? 0 : span.y >= span.z ? 1 : 2, lower = 0;
    double middle[3];
    vec3_store(middle, box_centre(centres));
    for (int i = 0; i < count; i++) {
        Seedling next = each[i];
        each[i] = each[lower];
        each[lower] = next;
        lower += next.centre[axis] < middle[axis];
    }
    return lower;
}

// A tree is planted for each frame in which anything moves, so this never sorts.
static void plant(LevelNode *node, Seedling *each, int count, int depth)
{
    if (count == 1) {
        *node = (LevelNode){each->obstacle->bounds, each->obstacle, 1};
        return;
    }
    int lower = count > 2 && depth < DEPTH_MAX ? part(each, count) : 0;
    lower = lower > 0 && lower < count ? lower : count / 2;
    LevelNode *first = node + 1, *second = node + 2 * lower;
    plant(first, each, lower, depth + 1);
    plant(second, each + lower, count - lower, depth + 1);
    *node = (LevelNode){box_joined(first->bounds, second->bounds), NULL, 2 * count - 1};
}

Level *level_new(const Space *space, Obstacle *obstacles, int count, uint64_t version)
{
    Level *level = g_atomic_rc_box_new(Level);
    *level = (Level){g_memdup2(space, sizeof(Space)), obstacles, count, version};
    g_autofree Seedling *present = g_new(Seedling, count);
    int leaves = 0;
    for (const Obstacle *each = obstacles; each < obstacles + count; each++) {
        if (!each->mesh)
            continue;
        mesh_ref(each->mesh);
        g_atomic_rc_box_acquire(each->surfaces);
        vec3_store(present[leaves].centre, box_centre(each->bounds));
        present[leaves++].obstacle = each;
    }
    if (leaves)
        plant(level->nodes = g_new(LevelNode, 2 * leaves - 1), present, leaves, 0);
    return level;
}

Level *level_ref(const Level *level)
{
    return g_atomic_rc_box_acquire((Level *)level);
}

static void clear_level(gpointer data)
{
    Level *level = data;
    for (int i = 0; i < level->count; i++) {
        if (level->obstacles[i].mesh)
            g_atomic_rc_box_release(level->obstacles[i].surfaces);
        mesh_free(level->obstacles[i].mesh);
    }
    g_free((void *)level->obstacles);
    g_free((void *)level->space);
    g_free(level->nodes);
}

void level_free(Level *level)
{
    if (level)
        g_atomic_rc_box_release_full(level, clear_level);
}

static const LevelNode *end_of(const Level *level)
{
    return level->nodes ? level->nodes + level->nodes->size : NULL;
}

// A ray, ready to be held against many boxes.
typedef struct {
    const Level *level;
    const Ray *ray;
    Vec3 pace; // the inverse of its direction
} Probe;

static double inverse_of(double direction)
{
    return 1 / (fabs(direction) > 1e-100 ? direction : 1e-100);
}

// A lone obstacle tests its own bounds.
static Probe probe_of(const Level *level, const Ray *ray)
{
    Probe probe = {level, ray};
    if (level->nodes && level->nodes->size > 1)
        probe.pace = (Vec3){inverse_of(ray->direction.x), inverse_of(ray->direction.y),
                            inverse_of(ray->direction.z)};
    return probe;
}

static inline bool probe_meets(const Probe *probe, const Box *box)
{
    Vec3 a = vec3_sub(box->low, probe->ray->start), b = vec3_sub(box->high, probe->ray->start);
    a = (Vec3){a.x * probe->pace.x, a.y * probe->pace.y, a.z * probe->pace.z};
    b = (Vec3){b.x * probe->pace.x, b.y * probe->pace.y, b.z * probe->pace.z};
    Box span = box_including((Box){a, a}, b);
    double enter = MAX(MAX(span.low.x, span.low.y), span.low.z),
           leave = MIN(MIN(span.high.x, span.high.y), span.high.z);
    return (enter <= leave) & (enter <= probe->ray->length) & (leave >= 0);
}

// The first leaf from `node` on that the ray may meet, or NULL.
static inline const LevelNode *next_along(const Probe *probe, const LevelNode *node)
{
    const Level *level = probe->level;
    for (const LevelNode *end = end_of(level); node != end;) {
        if (level->nodes->size > 1 && !probe_meets(probe, &node->bounds))
            node += node->size;
        else if (!node->obstacle || (level->channel && node->obstacle->channel != level->channel))
            node++;
        else
            return node;
    }
    return NULL;
}

bool level_nearest(const Level *level, Ray ray, Hit *hit)
{
    Probe probe = probe_of(level, &ray);
    *hit = (Hit){.distance = ray.length};
    for (const LevelNode *leaf = level->nodes; (leaf = next_along(&probe, leaf)); leaf++)
        if (obstacle_nearest(leaf->obstacle, &ray, hit))
            ray.length = hit->distance;
    return hit->obstacle;
}

bool level_blocks(const Level *level, Ray ray)
{
    Probe probe = probe_of(level, &ray);
    for (const LevelNode *leaf = level->nodes; (leaf = next_along(&probe, leaf)); leaf++)
        if (obstacle_blocks(leaf->obstacle, &ray))
            return true;
    return false;
}

void level_visit_along(const Level *level, Ray ray, ObstacleVisit *visit, void *data)
{
    Probe probe = probe_of(level, &ray);
    for (const LevelNode *leaf = level->nodes; (leaf = next_along(&probe, leaf)); leaf++)
        visit(data, leaf->obstacle);
}

// The first leaf from `node` on that reaches into the box, or NULL.
static const LevelNode *next_within(const Level *level, const LevelNode *node, const Box *box)
{
    for (const LevelNode *end = end_of(level); node != end;) {
        bool overlaps = box_overlaps(&node->bounds, box);
        if (overlaps && node->obstacle)
            return node;
        node += overlaps ? 1 : node->size;
    }
    return NULL;
}

bool level_overlaps(const Level *level, Box box)
{
    return next_within(level, level->nodes, &box);
}

unsigned level_shorten(const Level *level, Box box, Bundle *bundle)
{
    unsigned met = 0;
    for (const LevelNode *leaf = level->nodes; (leaf = next_within(level, leaf, &box)); leaf++)
        met |= obstacle_shorten(leaf->obstacle, bundle);
    return met;
}

void level_visit(const Level *level, Box box, ObstacleVisit *visit, void *data)
{
    for (const LevelNode *leaf = level->nodes; (leaf = next_within(level, leaf, &box)); leaf++)
        visit(data, leaf->obstacle);
}

void level_visit_triangles(const Level *level, Vec3 point, double radius, Vec3 normal,
                           TriangleVisit *visit, void *data)
{
    Box box = box_grown((Box){point, point}, radius);
    for (const LevelNode *leaf = level->nodes; (leaf = next_within(level, leaf, &box)); leaf++)
        obstacle_visit(leaf->obstacle, point, radius, normal, visit, data);
}

Box level_bounds(const Level *level)
{
    return level->nodes ? level->nodes->bounds : box_empty();
}
