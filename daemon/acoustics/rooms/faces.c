#include "daemon/acoustics/rooms/faces.h"

static const float OPEN_DB = -3;
// With none, a closed room would ring for ever.
static const float LEAST_ABSORPTION = 0.01F;

// In metres.
static const double CLEARANCE = 0.002, FLATNESS = 0.03;
static const double PARALLEL = 0.9994; // the cosine of two degrees

enum { OPEN_FACES_MAX = 16 };

bool faces_nearest(const Level *level, Ray ray, Hit *hit)
{
    double passed = 0;
    for (int i = 0; i < OPEN_FACES_MAX && passed < ray.length; i++) {
        if (!level_nearest(level, (Ray){ray_at(&ray, passed), ray.direction, ray.length - passed},
                           hit))
            break;
        hit->distance += passed;
        if (hit_surface(hit)->transmission[BAND_MID] < OPEN_DB)
            return true;
        passed = hit->distance + CLEARANCE * level->space->units_per_metre;
    }
    *hit = (Hit){.distance = ray.length};
    return false;
}

bool faces_are_between(const Level *level, Vec3 from, Vec3 to)
{
    return faces_nearest(level, ray_between(from, to), &(Hit){0});
}

Quad face_reflectances(const Hit *hit)
{
    const float *absorption = hit_surface(hit)->absorption;
    Quad reflectances = {0};
    for (int band = 0; band < BANDS; band++)
        reflectances[band] = 1 - MAX(absorption[band], LEAST_ABSORPTION);
    return reflectances;
}

// Back along the ray: a step along the normal could pass through the next face of a sharp corner.
Vec3 face_front(const Level *level, const Ray *ray, const Hit *hit)
{
    double slant = MAX(-vec3_dot(ray->direction, hit->normal), 0.02);
    double back = CLEARANCE * level->space->units_per_metre / slant;
    return ray_at(ray, MAX(hit->distance - back, 0));
}

bool plane_holds(const Level *level, const Plane *plane, Vec3 point, Vec3 normal)
{
    return fabs(vec3_dot(plane->normal, normal)) > PARALLEL &&
           fabs(plane_height(plane, point)) < FLATNESS * level->space->units_per_metre;
}

void tally_add(Tally *tally, const Level *level, const Ray *ray, const Hit *hit)
{
    Vec3 point = ray_at(ray, hit->distance);
    for (SeenPlane *seen = tally->each; seen < tally->each + tally->count; seen++) {
        if (plane_holds(level, &seen->plane, point, hit->normal)) {
            seen->hits++;
            return;
        }
    }
    // Clutter must not keep a wall from being counted.
    if (tally->count == TALLY_MAX) {
        tally_rank(tally, 1);
        tally->count = TALLY_MAX / 2;
    }
    tally->each[tally->count++] =
        (SeenPlane){{hit->normal, vec3_dot(hit->normal, point)}, point, 1};
}

static gint by_hits(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    return ((const SeenPlane *)b)->hits - ((const SeenPlane *)a)->hits;
}

void tally_rank(Tally *tally, int fewest)
{
    g_qsort_with_data(tally->each, tally->count, sizeof(SeenPlane), by_hits, NULL);
    while (tally->count && tally->each[tally->count - 1].hits < fewest)
        tally->count--;
}
