#include "daemon/acoustics/obstacle.h"

#include "daemon/acoustics/backend.h"
#include "protocol/text/name.h"

static const double SILENT_DB = -96;

// Round a mesh's bounds, in world units, so that a flat one has some thickness.
static const double BOUNDS_MARGIN = 0.01;

TraceChannel channel_named(const char *name)
{
    return name_hash(name ? name : "visibility");
}

// Turns two axes in their plane, `from` towards `to`.
static void turn(Vec3 *from, Vec3 *to, double degrees)
{
    double sine = sin(degrees * G_PI / 180), cosine = cos(degrees * G_PI / 180);
    Vec3 turned = vec3_add(vec3_scale(*from, cosine), vec3_scale(*to, sine));
    *to = vec3_sub(vec3_scale(*to, cosine), vec3_scale(*from, sine));
    *from = turned;
}

static Transform pose_of(const GeometrySettings *settings, const Basis *world)
{
    Transform turned = {*world, settings->position};
    turn(&turned.axes.forward, &turned.axes.right, settings->yaw);
    turn(&turned.axes.forward, &turned.axes.up, settings->pitch);
    turn(&turned.axes.up, &turned.axes.right, settings->roll);
    Transform to_right_up_forward = transform_inverse_of_axes(world);
    return transform_compose(&turned, &to_right_up_forward);
}

Obstacle obstacle_make(Mesh *mesh, const GeometrySettings *settings, const Space *space)
{
    Obstacle obstacle = {
        .bounds = box_empty(),
        .mesh = mesh,
        .enabled = settings->enabled,
        .channel = channel_named(settings->channel),
        .through = {settings->db > SILENT_DB ? pow(10, settings->db / 20) : 0,
                    CLAMP(settings->lowpass, 1, OCCLUSION_OPEN_HZ)},
        .pose = pose_of(settings, &space->axes),
    };
    for (int i = 0; i < 8; i++) {
        Vec3 corner = box_corner(box_grown(mesh->bounds, BOUNDS_MARGIN), i);
        obstacle.bounds = box_including(obstacle.bounds, transform_point(&obstacle.pose, corner));
    }
    return obstacle;
}

// Narrows `enter`..`leave` to where a ray is between `low` and `high` on one axis.
static void clip(double start, double direction, double low, double high, double *enter,
                 double *leave)
{
    if (direction == 0) {
        if (start < low || start > high)
            *leave = -1;
        return;
    }
    double a = (low - start) / direction, b = (high - start) / direction;
    *enter = MAX(*enter, MIN(a, b));
    *leave = MIN(*leave, MAX(a, b));
}

// The part of a ray that is near the mesh, in the mesh's frame, where floats are precise enough.
// It begins `*skipped` along the ray. False if there is none.
static bool localise(const Obstacle *obstacle, const Ray *ray, Ray *local, double *skipped)
{
    const Box *box = &obstacle->bounds;
    double enter = 0, leave = ray->length;
    clip(ray->start.x, ray->direction.x, box->low.x, box->high.x, &enter, &leave);
    clip(ray->start.y, ray->direction.y, box->low.y, box->high.y, &enter, &leave);
    clip(ray->start.z, ray->direction.z, box->low.z, box->high.z, &enter, &leave);
    if (!(enter < leave))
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

bool selection_nearest(const Selection *selection, Ray ray, Hit *hit)
{
    *hit = (Hit){.distance = ray.length};
    for (int i = 0; i < selection->count; i++) {
        const Obstacle *obstacle = selection->items[i];
        Ray local;
        RayHit found;
        double skipped;
        if (!localise(obstacle, &ray, &local, &skipped) ||
            !backend_nearest(obstacle->mesh->index, &local, &found))
            continue;
        ray.length = skipped + found.distance;
        *hit = (Hit){ray.length, basis_to_world(&obstacle->pose.axes, found.normal), obstacle->mesh,
                     found.triangle};
    }
    return hit->mesh != NULL;
}

void level_select_channel(const Level *level, TraceChannel channel, Selection *selection)
{
    selection->count = 0;
    for (int i = 0; i < level->count; i++)
        if (level->obstacles[i].enabled && level->obstacles[i].channel == channel)
            selection->items[selection->count++] = &level->obstacles[i];
}

void level_select_within(const Level *level, Box region, Selection *selection)
{
    selection->count = 0;
    for (int i = 0; i < level->count; i++)
        if (level->obstacles[i].enabled && box_overlaps(&level->obstacles[i].bounds, &region))
            selection->items[selection->count++] = &level->obstacles[i];
}
