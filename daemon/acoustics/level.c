#include "daemon/acoustics/level.h"

// The nodes are in the order of a walk, so a node's first child follows it.
struct LevelNode {
    Box bounds;
    const Obstacle *obstacle; // a leaf's
    int size;                 // with all that is below it
};

static gint compare_along(gconstpointer first, gconstpointer second, gpointer axis)
{
    const Obstacle *a = *(const Obstacle *const *)first, *b = *(const Obstacle *const *)second;
    double ahead = vec3_dot(vec3_sub(box_centre(a->bounds), box_centre(b->bounds)), *(Vec3 *)axis);
    return (ahead > 0) - (ahead < 0);
}

static void plant(LevelNode *node, const Obstacle **obstacles, int count)
{
    Box centres = box_empty();
    *node = (LevelNode){box_empty(), count == 1 ? obstacles[0] : NULL, 2 * count - 1};
    for (int i = 0; i < count; i++) {
        node->bounds = box_joined(node->bounds, obstacles[i]->bounds);
        centres = box_including(centres, box_centre(obstacles[i]->bounds));
    }
    if (count == 1)
        return;
    Vec3 span = vec3_sub(centres.high, centres.low);
    Vec3 axis = span.x >= MAX(span.y, span.z) ? (Vec3){1, 0, 0}
                : span.y >= span.z            ? (Vec3){0, 1, 0}
                                              : (Vec3){0, 0, 1};
    g_qsort_with_data((void *)obstacles, count, sizeof(void *), compare_along, &axis);
    int half = count / 2;
    plant(node + 1, obstacles, half);
    plant(node + 2 * half, obstacles + half, count - half);
}

Level *level_new(const Space *space, const Obstacle *obstacles, int count, uint64_t version)
{
    Level *level = g_atomic_rc_box_new(Level);
    *level = (Level){g_memdup2(space, sizeof(Space)),
                     g_memdup2(obstacles, count * sizeof(Obstacle)), count, version};
    g_autofree const Obstacle **present = g_new(const Obstacle *, count);
    int leaves = 0;
    for (const Obstacle *each = level->obstacles; each < level->obstacles + count; each++) {
        if (!each->mesh)
            continue;
        mesh_ref(each->mesh);
        g_atomic_rc_box_acquire(each->surfaces);
        present[leaves++] = each;
    }
    if (leaves)
        plant(level->nodes = g_new(LevelNode, 2 * leaves - 1), present, leaves);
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

// The first leaf from `node` on that the ray may meet, or NULL. A leaf tests its own bounds.
static inline const LevelNode *next_along(const Level *level, const LevelNode *node, const Ray *ray)
{
    for (const LevelNode *end = end_of(level); node != end;) {
        double enter, leave;
        if (!node->obstacle)
            node += box_clips(&node->bounds, ray, &enter, &leave) ? 1 : node->size;
        else if (level->channel && node->obstacle->channel != level->channel)
            node++;
        else
            return node;
    }
    return NULL;
}

bool level_nearest(const Level *level, Ray ray, Hit *hit)
{
    *hit = (Hit){.distance = ray.length};
    for (const LevelNode *leaf = level->nodes; (leaf = next_along(level, leaf, &ray)); leaf++)
        if (obstacle_nearest(leaf->obstacle, &ray, hit))
            ray.length = hit->distance;
    return hit->obstacle;
}

bool level_blocks(const Level *level, Ray ray)
{
    for (const LevelNode *leaf = level->nodes; (leaf = next_along(level, leaf, &ray)); leaf++)
        if (obstacle_blocks(leaf->obstacle, &ray))
            return true;
    return false;
}

void level_visit_along(const Level *level, Ray ray, ObstacleVisit *visit, void *data)
{
    for (const LevelNode *leaf = level->nodes; (leaf = next_along(level, leaf, &ray)); leaf++)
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

void level_visit_triangles(const Level *level, Vec3 point, double radius, TriangleVisit *visit,
                           void *data)
{
    Box box = box_grown((Box){point, point}, radius);
    for (const LevelNode *leaf = level->nodes; (leaf = next_within(level, leaf, &box)); leaf++)
        obstacle_visit(leaf->obstacle, point, radius, visit, data);
}

Box level_bounds(const Level *level)
{
    return level->nodes ? level->nodes->bounds : box_empty();
}
