#include "daemon/model/zone.h"

static const Vec3 X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};
static const double BOUNDLESS = 1e13;

static Vec3 turn_right(const Basis *axes, Vec3 v, double degrees)
{
    Basis turned = basis_turned(*axes, degrees, 0, 0);
    return basis_to_world(&turned, basis_to_local(axes, v));
}

static Zone box_zone(const World *world, const Setting *box)
{
    double yaw = box->count > 6 ? box->numbers[6] : 0;
    const Basis *axes = &world->axes;
    return (Zone){
        .shape = ZONE_BOX,
        .is_z_up = axes->up.z != 0,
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

// On the ground. It is the point itself inside, by the even-odd rule.
static Vec3 nearest_of_polygon(const Zone *zone, Vec3 point)
{
    bool is_inside = false;
    double least = INFINITY;
    const double *last = zone->corners + 2 * (zone->corner_count - 1);
    Vec3 nearest = point, from = {last[0], point.y, last[1]};
    for (const double *corner = zone->corners; corner <= last; corner += 2) {
        Vec3 to = {corner[0], point.y, corner[1]}, edge = vec3_sub(to, from);
        if ((from.z > point.z) != (to.z > point.z) &&
            point.x - from.x < edge.x * (point.z - from.z) / edge.z)
            is_inside = !is_inside;
        vec3_keep_nearer(vec3_nearest_between(from, to, point), point, &nearest, &least);
        from = to;
    }
    return is_inside ? point : nearest;
}

// The way from a point to the zone's box, along its edges. It is exactly 0 inside.
static Vec3 way_to_box(const Zone *zone, Vec3 point)
{
    Vec3 local = basis_to_local(&zone->edges, vec3_sub(point, zone->centre));
    Vec3 half = zone->half_extents;
    return vec3_sub(vec3_clamp(local, vec3_scale(half, -1), half), local);
}

static Vec3 way_to(const Zone *zone, Vec3 point)
{
    if (zone->shape == ZONE_SPHERE) {
        Vec3 inwards = vec3_sub(zone->centre, point);
        double distance = vec3_length(inwards), radius = zone->half_extents.x;
        return vec3_scale(inwards, distance > radius ? 1 - radius / distance : 0);
    }
    Vec3 way = way_to_box(zone, point);
    if (zone->shape == ZONE_POLYGON) {
        Vec3 ground = basis_to_local(&zone->edges, point);
        Vec3 across = vec3_sub(nearest_of_polygon(zone, ground), ground);
        way = (Vec3){across.x, way.y, across.z};
    }
    return basis_to_world(&zone->edges, way);
}

Vec3 zone_nearest(const Zone *zone, Vec3 point)
{
    return vec3_add(point, way_to(zone, point));
}

int zone_outline_count(const Zone *zone)
{
    return zone->shape == ZONE_POLYGON ? zone->corner_count : 4;
}

Vec3 zone_outline_corner(const Zone *zone, int index, Vec3 point)
{
    Vec3 local = basis_to_local(&zone->edges, point), way = way_to_box(zone, point);
    local = vec3_add(local, way);
    if (zone->shape == ZONE_POLYGON)
        return basis_to_world(
            &zone->edges, (Vec3){zone->corners[2 * index], local.y, zone->corners[2 * index + 1]});
    // A box's edges are the world's X, Y and Z, of which any may be up.
    double half[3], corner[3], middle[3];
    vec3_store(half, zone->half_extents);
    vec3_store(corner, local);
    vec3_store(middle, basis_to_local(&zone->edges, zone->centre));
    int other = zone->is_z_up ? 1 : 2;
    corner[0] = middle[0] + (index < 2 ? half[0] : -half[0]);
    corner[other] = middle[other] + (index % 3 ? half[other] : -half[other]);
    return basis_to_world(&zone->edges, vec3_from(corner));
}

// A polygon's box is quicker to measure, and is never farther.
static double distance_outside(const Zone *zone, Vec3 point)
{
    if (zone->shape == ZONE_SPHERE)
        return vec3_distance(point, zone->centre) - zone->half_extents.x;
    double distance = vec3_length(way_to_box(zone, point));
    return zone->shape == ZONE_BOX || distance > zone->attenuation_distance
               ? distance
               : vec3_length(way_to(zone, point));
}

float zone_proximity(const Zone *zone, Vec3 point)
{
    double distance = zone->shape == ZONE_EVERYWHERE ? 0 : distance_outside(zone, point);
    if (distance <= 0)
        return 1;
    return distance < zone->attenuation_distance ? 1 - distance / zone->attenuation_distance : 0;
}
