#include "daemon/model/zone.h"

static const Vec3 X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};
static const double BOUNDLESS = 1e13;

static Vec3 turn_right(const Basis *axes, Vec3 v, double degrees)
{
    double c = cos(degrees * M_PI / 180), s = sin(degrees * M_PI / 180);
    Vec3 local = basis_to_local(axes, v);
    return basis_to_world(axes,
                          (Vec3){local.x * c + local.z * s, local.y, local.z * c - local.x * s});
}

static Zone box_zone(const World *world, const Setting *box)
{
    double yaw = box->count > 6 ? box->numbers[6] : 0;
    const Basis *axes = &world->axes;
    return (Zone){
        .shape = ZONE_BOX,
        .centre = vec3_from(box->numbers),
        .half_extents = vec3_scale(vec3_from(box->numbers + 3), 0.5),
        .edges = {turn_right(axes, X, yaw), turn_right(axes, Y, yaw), turn_right(axes, Z, yaw)},
    };
}

static Zone polygon_zone(const World *world, const Setting *polygon, const Setting *height)
{
    Vec3 low = {BOUNDLESS, -BOUNDLESS, BOUNDLESS}, high = {-BOUNDLESS, BOUNDLESS, -BOUNDLESS};
    if (height) {
        double first = height->count > 1 ? height->numbers[0] : 0;
        low.y = fmin(first, height->numbers[height->count - 1]);
        high.y = fmax(first, height->numbers[height->count - 1]);
    }
    for (int i = 0; i < polygon->count; i += 2) {
        const double *corner = polygon->numbers + i;
        low = (Vec3){fmin(low.x, corner[0]), low.y, fmin(low.z, corner[1])};
        high = (Vec3){fmax(high.x, corner[0]), high.y, fmax(high.z, corner[1])};
    }
    Basis edges = {X, world->axes.up, world->axes.up.z != 0 ? Y : Z};
    return (Zone){
        .shape = ZONE_POLYGON,
        .centre = basis_to_world(&edges, vec3_scale(vec3_add(low, high), 0.5)),
        .half_extents = vec3_scale(vec3_sub(high, low), 0.5),
        .edges = edges,
        .corner_count = polygon->count / 2,
        .corners = polygon->numbers,
    };
}

Zone zone_from(const World *world, const Setting *shape, const Setting *height,
               double attenuation_distance)
{
    Zone zone = {.shape = ZONE_EVERYWHERE};
    if (shape && shape->key == KEY_SPHERE)
        zone = (Zone){ZONE_SPHERE, vec3_from(shape->numbers), .half_extents.x = shape->numbers[3]};
    else if (shape)
        zone = shape->key == KEY_BOX ? box_zone(world, shape) : polygon_zone(world, shape, height);
    zone.attenuation_distance = attenuation_distance;
    return zone;
}

static double positive(double value)
{
    return value > 0 ? value : 0;
}

// 0 inside, by the even-odd rule.
static double distance_to_outline(const Zone *zone, double a, double b)
{
    bool is_inside = false;
    double least = INFINITY;
    const double *from = zone->corners + 2 * (zone->corner_count - 1);
    for (const double *to = zone->corners; to < zone->corners + 2 * zone->corner_count;
         from = to, to += 2) {
        Vec3 edge = {to[0] - from[0], to[1] - from[1], 0}, reach = {a - from[0], b - from[1], 0};
        if ((from[1] > b) != (to[1] > b) && reach.x < edge.x * reach.y / edge.y)
            is_inside = !is_inside;
        double length = vec3_dot(edge, edge), along = vec3_dot(reach, edge);
        Vec3 gap =
            vec3_sub(reach, vec3_scale(edge, along >= length ? 1 : positive(along / length)));
        least = MIN(least, vec3_dot(gap, gap));
    }
    return is_inside ? 0 : sqrt(least);
}

static double distance_outside(const Zone *zone, Vec3 point)
{
    Vec3 offset = vec3_sub(point, zone->centre), half = zone->half_extents;
    if (zone->shape == ZONE_SPHERE)
        return vec3_length(offset) - half.x;
    Vec3 local = basis_to_local(&zone->edges, offset);
    Vec3 beyond = {positive(fabs(local.x) - half.x), positive(fabs(local.y) - half.y),
                   positive(fabs(local.z) - half.z)};
    double distance = vec3_length(beyond);
    if (zone->shape == ZONE_BOX || distance > zone->attenuation_distance)
        return distance;
    Vec3 ground = basis_to_local(&zone->edges, point);
    return vec3_length((Vec3){distance_to_outline(zone, ground.x, ground.z), beyond.y, 0});
}

float zone_proximity(const Zone *zone, Vec3 point)
{
    double distance = zone->shape == ZONE_EVERYWHERE ? 0 : distance_outside(zone, point);
    if (distance <= 0)
        return 1;
    return distance < zone->attenuation_distance ? 1 - distance / zone->attenuation_distance : 0;
}
