#include "daemon/model/shape.h"

// A stretch that is this many times its radius away counts as a point.
static const double FAR_RADII = 12;

Shape *shape_of_line(const Course *line)
{
    Shape *shape = g_atomic_rc_box_new(Shape);
    *shape = (Shape){course_ref(line), .centre = line->whole.centre, .radius = line->whole.radius};
    return shape;
}

Shape *shape_of_zone(const Zone *zone)
{
    size_t bytes = 2 * sizeof(double) * zone->corner_count;
    Shape *shape = g_atomic_rc_box_alloc(sizeof(Shape) + bytes);
    *shape = (Shape){NULL, *zone, zone->centre, vec3_length(zone->half_extents)};
    if (bytes)
        shape->zone.corners = memcpy(shape->corners, zone->corners, bytes);
    return shape;
}

Shape *shape_ref(const Shape *shape)
{
    return g_atomic_rc_box_acquire((Shape *)shape);
}

static void clear_shape(gpointer shape)
{
    course_unref(((Shape *)shape)->line);
}

void shape_unref(const Shape *shape)
{
    if (shape)
        g_atomic_rc_box_release_full((Shape *)shape, clear_shape);
}

static Vec3 nearest_of_line(const Course *line, Vec3 point)
{
    const Stretch *end = line->stretches + line->stretch_count;
    Vec3 nearest = line->points->place;
    double least = INFINITY;
    for (const Stretch *stretch = line->stretches; stretch < end; stretch++)
        vec3_keep_nearer(stretch->first->place, point, &nearest, &least);
    for (const Stretch *stretch = line->stretches; stretch < end; stretch++) {
        if (vec3_distance(stretch->centre, point) > sqrt(least) + stretch->radius)
            continue;
        for (const Waypoint *from = stretch->first; from < stretch->last; from++)
            vec3_keep_nearer(vec3_nearest_between(from[0].place, from[1].place, point), point,
                             &nearest, &least);
    }
    return nearest;
}

Vec3 shape_nearest(const Shape *shape, Vec3 point)
{
    return shape->line ? nearest_of_line(shape->line, point) : zone_nearest(&shape->zone, point);
}

// Sums the directions along a line of straight pieces, as it is given their ends.
typedef struct {
    bool is_by_power; // each part counts as its power does, by 1/distance², and else as its angle
    Vec3 last, last_way;
    double last_distance;
    Vec3 sum;
    double weight;
} Sweep;

static void sweep_to(Sweep *sweep, Vec3 offset)
{
    double distance = vec3_length(offset);
    Vec3 way = vec3_scale(offset, distance > 0 ? 1 / distance : 0);
    // Of a piece that subtends an angle 2a, this is the bisector, with a length of 2 cos a.
    Vec3 middle = vec3_add(way, sweep->last_way);
    double cosine = vec3_length(middle) / 2;
    if (distance > 0 && sweep->last_distance > 0 && cosine > 0) {
        // The length of the piece's own sum. By angle that is 2 sin a.
        double size = sweep->is_by_power ? vec3_distance(offset, sweep->last) /
                                               (distance * sweep->last_distance * cosine)
                                         : vec3_distance(way, sweep->last_way);
        sweep->sum = vec3_add(sweep->sum, vec3_scale(middle, size / (2 * cosine)));
        sweep->weight += size * (14 + cosine) / (9 + 6 * cosine); // Newton's a / sin a, to 1%
    }
    sweep->last = offset;
    sweep->last_way = way;
    sweep->last_distance = distance;
}

static void sweep_stretch(Sweep *sweep, const Stretch *stretch, Vec3 point)
{
    Vec3 offset = vec3_sub(stretch->centre, point);
    double distance = vec3_length(offset);
    sweep->last_distance = 0;
    if (distance > FAR_RADII * stretch->radius) {
        double power = (stretch->last->distance - stretch->first->distance) / (distance * distance);
        sweep->last_way = vec3_scale(offset, 1 / distance);
        sweep->sum = vec3_add(sweep->sum, vec3_scale(sweep->last_way, power));
        sweep->weight += power;
        return;
    }
    for (const Waypoint *each = stretch->first; each <= stretch->last; each++)
        sweep_to(sweep, vec3_sub(each->place, point));
}

// Ears hear width far better than height, so a solid counts as its outline, level with its nearest
// point.
static void sweep_outline(Sweep *sweep, const Zone *zone, Vec3 point)
{
    int count = zone_outline_count(zone);
    for (int i = 0; i <= count; i++)
        sweep_to(sweep, vec3_sub(zone_outline_corner(zone, i % count, point), point));
}

static Vec3 mean_direction_of_sphere(const Zone *sphere, Vec3 point)
{
    Vec3 offset = vec3_sub(sphere->centre, point);
    double distance = vec3_length(offset), radius = sphere->half_extents.x;
    if (distance <= radius)
        return vec3_scale(offset, radius > 0 ? M_2_PI / radius : 0);
    double sine = radius / distance;
    return vec3_scale(offset, (sine > 0 ? sine / asin(sine) : 1) / distance);
}

Vec3 shape_mean_direction(const Shape *shape, Vec3 point)
{
    if (shape->zone.shape == ZONE_SPHERE)
        return mean_direction_of_sphere(&shape->zone, point);
    Sweep sweep = {.is_by_power = shape->line};
    for (int i = 0; shape->line && i < shape->line->stretch_count; i++)
        sweep_stretch(&sweep, &shape->line->stretches[i], point);
    if (!shape->line)
        sweep_outline(&sweep, &shape->zone, point);
    return sweep.weight > 0 ? vec3_scale(sweep.sum, 1 / sweep.weight) : sweep.last_way;
}
