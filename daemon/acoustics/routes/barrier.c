#include "daemon/acoustics/routes/barrier.h"

static const double SPEED_OF_SOUND = 343;
static const double ONE_EDGE_MOST = 100, EDGES_MOST = 316.228; // 20 and 25 dB

// In metres. The first two are extra lengths.
static const double GRAZING = 0.008;    // at which half of the loss at grazing has come in
static const double SECOND_EDGE = 0.05; // that other edges must add, to count in full
static const double ONE_EDGE = 0.5;     // corners this close are one edge, as those of a thick wall
static const double FADE_FROM = 100, FADE_OVER = 25; // floods end, so the longest ways fade out

// The chart has 3 in place of 1 + 2 * ramp, and so would jump by 5 dB as an edge hides the sound.
static double loss_at(double extra_metres, double hertz, double most)
{
    double fresnel = 2 * extra_metres * hertz / SPEED_OF_SOUND;
    return MIN(1 + 2 * extra_metres / (extra_metres + GRAZING) + 20 * fresnel, most);
}

double barrier_loss(const Level *level, double extra)
{
    return loss_at(MAX(extra, 0) / level_units(level, 1), BAND_HZ[BAND_MID], EDGES_MOST);
}

static double length_by(Vec3 from, Vec3 corner, Vec3 to)
{
    return vec3_distance(from, corner) + vec3_distance(corner, to);
}

// Of the route with only its sharpest edge.
static double length_by_one_edge(const Route *route, const Level *level)
{
    Vec3 at = route_at(route, 0)->point, end = route_end(route)->point, sharpest = at;
    double longest = 0, length = 0;
    for (guint i = 1; i + 1 < route->len; i++) {
        double by = length_by(at, route_at(route, i)->point, end);
        sharpest = by > longest ? route_at(route, i)->point : sharpest;
        longest = MAX(longest, by);
    }
    for (guint i = 1; i + 1 < route->len; i++) {
        Vec3 corner = route_at(route, i)->point;
        if (vec3_distance(corner, sharpest) > level_units(level, ONE_EDGE))
            continue;
        length += vec3_distance(at, corner);
        at = corner;
    }
    return length + vec3_distance(at, end);
}

// A large sound reaches part of the way out of the last edge's shadow. The extra length grows as
// the square of the depth in that shadow.
static double spared_by_size(const Route *route, const Level *level, double size)
{
    guint last = route->len - 2, before = last;
    if (size <= 0 || last == 0)
        return 0;
    Vec3 corner = route_at(route, last)->point, end = route_end(route)->point;
    while (before > 0 &&
           vec3_distance(route_at(route, before)->point, corner) <= level_units(level, ONE_EDGE))
        before--;
    Vec3 from = route_at(route, before)->point;
    Vec3 beyond =
        vec3_add(corner, vec3_scale(vec3_unit(vec3_sub(corner, from)), vec3_distance(corner, end)));
    double depth = vec3_distance(beyond, end), left = depth > size ? 1 - size / depth : 0;
    return (length_by(from, corner, end) - vec3_distance(from, end)) * (1 - left * left);
}

void barrier_power(const Route *route, const Level *level, double size, float power[BANDS])
{
    double metre = level_units(level, 1), length = route_length(route);
    double straight = vec3_distance(route_at(route, 0)->point, route_end(route)->point);
    double extra = fmax(length - straight - spared_by_size(route, level, size), 0) / metre;
    double others = fmax(length - length_by_one_edge(route, level), 0) / metre;
    double most =
        ONE_EDGE_MOST * pow(EDGES_MOST / ONE_EDGE_MOST, sqrt(fmin(others / SECOND_EDGE, 1)));
    double fade = CLAMP(1 - (extra - FADE_FROM) / FADE_OVER, 0, 1);
    for (int band = 0; band < BANDS; band++)
        power[band] = (float)(fade * fade / loss_at(extra, BAND_HZ[band], most));
}
