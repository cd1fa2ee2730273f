#include "daemon/acoustics/obstacle.h"

#include "daemon/acoustics/backend.h"
#include "protocol/text/name.h"

// Round a mesh's bounds, in world units, so that a flat one has some thickness.
static const double BOUNDS_MARGIN = 0.01;

TraceChannel channel_named(const char *name)
{
    return name_hash(name ? name : "visibility");
}

static Vec3 absolute(Vec3 v)
{
    return (Vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

Obstacle obstacle_make(Mesh *mesh, Surface *surfaces, TraceChannel channel, const Transform *pose)
{
    Vec3 half = vec3_scale(vec3_sub(mesh->bounds.high, mesh->bounds.low), 0.5);
    Basis spans = {absolute(pose->axes.right), absolute(pose->axes.up),
                   absolute(pose->axes.forward)};
    Vec3 centre = transform_point(pose, box_centre(mesh->bounds)),
         reach = basis_to_world(&spans, half);
    Box bounds = {vec3_sub(centre, reach), vec3_add(centre, reach)};
    return (Obstacle){box_grown(bounds, BOUNDS_MARGIN), mesh, surfaces, channel, *pose, half};
}

bool obstacle_stands_as(const Obstacle *a, const Obstacle *b)
{
    const Basis *ours = &a->pose.axes, *theirs = &b->pose.axes;
    return a->mesh == b->mesh && !vec3_differ(a->pose.origin, b->pose.origin) &&
           !vec3_differ(ours->right, theirs->right) && !vec3_differ(ours->up, theirs->up);
}

void obstacle_triangle(const Obstacle *obstacle, uint32_t triangle, Vec3 corners[3])
{
    for (int i = 0; i < 3; i++)
        corners[i] = transform_point(&obstacle->pose, mesh_corner(obstacle->mesh, triangle, i));
}

// A large mesh is not in the cache, so its triangles are fetched many at a time.
typedef struct {
    const Obstacle *obstacle;
    TriangleVisit *visit;
    void *data;
    Vec3 point, normal; // in the mesh's frame
    int count;
    uint32_t waiting[64];
} Visitor;

static bool is_to_one_side(const Visitor *visitor, uint32_t triangle)
{
    const double rounding = 1e-6;
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 3; i++) {
        double height =
            vec3_dot(vec3_sub(mesh_corner(visitor->obstacle->mesh, triangle, i), visitor->point),
                     visitor->normal);
        low = MIN(low, height);
        high = MAX(high, height);
    }
    return MAX(low, -high) > rounding;
}

static void visit_waiting(Visitor *visitor)
{
    const Mesh *mesh = visitor->obstacle->mesh;
    for (int i = 0; i < visitor->count; i++)
        for (int corner = 0; corner < 3; corner++)
            __builtin_prefetch(mesh_vertex(mesh, visitor->waiting[i], corner));
    int kept = 0;
    for (int i = 0; i < visitor->count; i++) {
        uint32_t triangle = visitor->waiting[kept] = visitor->waiting[i];
        kept += !is_to_one_side(visitor, triangle);
    }
    for (int i = 0; i < kept; i++) {
        Vec3 corners[3];
        obstacle_triangle(visitor->obstacle, visitor->waiting[i], corners);
        visitor->visit(visitor->data, corners);
    }
    visitor->count = 0;
}

static void add_waiting(void *data, uint32_t triangle)
{
    Visitor *visitor = data;
    __builtin_prefetch(&g_array_index(visitor->obstacle->mesh->triangles, Triangle, triangle));
    visitor->waiting[visitor->count++] = triangle;
    if (visitor->count == G_N_ELEMENTS(visitor->waiting))
        visit_waiting(visitor);
}

void obstacle_visit(const Obstacle *obstacle, Vec3 point, double radius, Vec3 normal,
                    TriangleVisit *visit, void *data)
{
    const Transform *pose = &obstacle->pose;
    Visitor visitor = {obstacle, visit, data,
                       basis_to_local(&pose->axes, vec3_sub(point, pose->origin)),
                       basis_to_local(&pose->axes, normal)};
    backend_visit(obstacle->mesh->index, visitor.point, radius, add_waiting, &visitor);
    visit_waiting(&visitor);
}

// The part of a ray that is near the mesh, in the mesh's frame, where floats are precise enough.
// It begins `*skipped` along the ray. False if there is none.
static bool localise(const Obstacle *obstacle, const Ray *ray, Ray *local, double *skipped)
{
    double enter = 0, leave = ray->length;
    if (box_holds(&obstacle->bounds, ray->start)
            ? !(leave > 0)
            : !box_clips(&obstacle->bounds, ray, &enter, &leave))
        return false;

    const Transform *pose = &obstacle->pose;
    *local = (Ray){basis_to_local(&pose->axes, vec3_sub(ray_at(ray, enter), pose->origin)),
                   basis_to_local(&pose->axes, ray->direction), leave - enter};
    *skipped = enter;
    // Absurd distances round to a start that is nowhere near, and Embree must not be given one.
    return vec3_dot(local->start, local->start) < 1e30;
}

bool obstacle_blocks(const Obstacle *obstacle, const Ray *ray)
{
    Ray local;
    double skipped;
    return localise(obstacle, ray, &local, &skipped) &&
           backend_blocks(obstacle->mesh->index, &local);
}

bool obstacle_nearest(const Obstacle *obstacle, const Ray *ray, Hit *hit)
{
    Ray local;
    RayHit found;
    double skipped;
    if (!localise(obstacle, ray, &local, &skipped) ||
        !backend_nearest(obstacle->mesh->index, &local, &found))
        return false;
    Vec3 normal = vec3_unit(basis_to_world(&obstacle->pose.axes, found.normal));
    *hit = (Hit){skipped + found.distance,
                 vec3_dot(normal, ray->direction) > 0 ? vec3_scale(normal, -1) : normal, obstacle,
                 found.triangle};
    return true;
}

unsigned obstacle_shorten(const Obstacle *obstacle, Bundle *bundle)
{
    Bundle local;
    double skipped[BUNDLE_RAYS];
    bool is_any_near = false;
    for (int i = 0; i < BUNDLE_RAYS; i++) {
        if (localise(obstacle, &bundle->rays[i], &local.rays[i], &skipped[i]))
            is_any_near = true;
        else
            local.rays[i] = (Ray){0};
    }
    unsigned met = is_any_near ? backend_shorten(obstacle->mesh->index, &local) : 0;
    for (unsigned left = met; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        bundle->rays[i].length = skipped[i] + local.rays[i].length;
    }
    return met;
}

const Part *hit_part(const Hit *hit)
{
    return mesh_part_of(hit->obstacle->mesh, hit->triangle);
}

const Surface *hit_surface(const Hit *hit)
{
    return &hit->obstacle->surfaces[hit_part(hit) - (Part *)hit->obstacle->mesh->parts->data];
}
