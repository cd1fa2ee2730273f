#include "daemon/acoustics/occlusion.h"

enum { FACES_MAX = 64 };

static const float SILENT_DB = -96;
static const double WALL_METRES = 0.5; // faces of one geometry within this are one wall
static const double STEP_METRES = 0.001;

typedef struct {
    Ray ray;
    double thickest, step;
    float db[BANDS];
    Occlusion *total;
} Crossing;

// A slanting ray runs a long way inside a wall, so faces that lie alike are measured square on.
static bool is_one_wall(const Crossing *crossing, const Hit *first, const Hit *next)
{
    double apart = next->distance - first->distance;
    if (vec3_dot(first->normal, next->normal) > 0.9)
        apart *= fabs(vec3_dot(first->normal, crossing->ray.direction));
    return apart <= crossing->thickest;
}

static bool is_silent(const Crossing *crossing)
{
    for (int band = 0; band < BANDS; band++)
        if (crossing->db[band] > SILENT_DB)
            return false;
    return true;
}

// A wall lets through what the most solid of its faces does.
static void add_face(Crossing *crossing, const Surface *face, float wall[BANDS])
{
    for (int band = 0; band < BANDS; band++) {
        float more = MIN(face->transmission[band] - wall[band], 0);
        wall[band] += more;
        crossing->db[band] += more;
    }
    crossing->total->lowpass = MIN(crossing->total->lowpass, face->lowpass);
}

static void cross(void *data, const Obstacle *obstacle)
{
    Crossing *crossing = data;
    float wall[BANDS];
    Hit first, hit;
    double done = 0;
    for (int faces = 0; faces < FACES_MAX && !is_silent(crossing); faces++) {
        Ray rest = {ray_at(&crossing->ray, done), crossing->ray.direction,
                    crossing->ray.length - done};
        if (!obstacle_nearest(obstacle, &rest, &hit))
            return;
        hit.distance += done;
        done = hit.distance + crossing->step;
        if (faces == 0 || !is_one_wall(crossing, &first, &hit)) {
            first = hit;
            memset(wall, 0, sizeof wall);
            crossing->total->walls++;
            // The wall's other faces can add nothing if all are alike.
            done += obstacle->mesh->parts->len == 1 ? crossing->thickest - crossing->step : 0;
        }
        add_face(crossing, hit_surface(&hit), wall);
    }
}

Occlusion occlusion_measure(const Level *level, Vec3 listener, Vec3 source)
{
    Occlusion total = {.lowpass = OCCLUSION_OPEN_HZ};
    Crossing crossing = {ray_between(listener, source), level_units(level, WALL_METRES),
                         level_units(level, STEP_METRES), .total = &total};
    level_visit_along(level, crossing.ray, cross, &crossing);
    for (int band = 0; band < BANDS; band++) {
        float db = crossing.db[band];
        total.power[band] = db == 0 ? 1 : db > SILENT_DB ? expf(db * (float)(M_LN10 / 10)) : 0;
    }
    return total;
}
