#include "daemon/acoustics/rooms/mirrors.h"

#include "daemon/acoustics/rooms/sampling.h"

// In metres.
static const double RAY_LENGTH = 100, OVERSHOOT = 0.1;
// A smaller face, as the listener sees it, scatters more than it mirrors.
enum { FEWEST_HITS = 2 };
// One that is playing counts for this much more power, or two near equals would take turns.
static const float HYSTERESIS = 1.5F;

void mirrors_init(Mirrors *mirrors)
{
    *mirrors = (Mirrors){0};
    spread_directions(mirrors->directions, MIRROR_RAYS);
}

static uint32_t id_of(Mirrors *mirrors, const Level *level, const SeenPlane *seen)
{
    for (const Mirror *known = mirrors->each; known < mirrors->each + mirrors->count; known++)
        if (vec3_dot(known->plane.normal, seen->plane.normal) > 0 &&
            plane_holds(level, &known->plane, seen->point, seen->plane.normal))
            return known->id;
    mirrors->last_id = mirrors->last_id % UINT32_MAX + 1;
    return mirrors->last_id;
}

static bool is_among(const Mirror *mirrors, int count, uint32_t id)
{
    for (int i = 0; i < count; i++)
        if (mirrors[i].id == id)
            return true;
    return false;
}

void mirrors_survey(Mirrors *mirrors, const Level *level, Vec3 listener)
{
    Tally tally;
    tally.count = 0;
    for (int i = 0; i < MIRROR_RAYS; i++) {
        Ray ray = {listener, mirrors->directions[i], RAY_LENGTH * level->space->units_per_metre};
        Hit hit;
        if (faces_nearest(level, ray, &hit))
            tally_add(&tally, level, &ray, &hit);
    }
    // A surface that is known stays for as long as one ray finds it.
    tally_rank(&tally, 1);
    Mirror found[MIRRORS_SEEN_MAX];
    int count = 0;
    for (int i = 0; i < tally.count && count < MIRRORS_SEEN_MAX; i++) {
        uint32_t id = id_of(mirrors, level, &tally.each[i]);
        if (!is_among(found, count, id) &&
            (tally.each[i].hits >= FEWEST_HITS || is_among(mirrors->each, mirrors->count, id)))
            found[count++] = (Mirror){tally.each[i].plane, id};
    }
    memcpy(mirrors->each, found, count * sizeof(Mirror));
    mirrors->count = count;
}

// Sets the mirror's gains. False if there is no face at the spot, or if anything is in the way.
static bool shows(Mirror *mirror, const Level *level, Vec3 listener, Vec3 source)
{
    const Plane *plane = &mirror->plane;
    double ours = plane_height(plane, listener), its = plane_height(plane, source);
    if (ours <= 0 || its <= 0)
        return false;
    Ray ray = ray_between(listener, plane_reflect(plane, source));
    ray.length = ray.length * ours / (ours + its) + OVERSHOOT * level->space->units_per_metre;
    Hit hit;
    if (!faces_nearest(level, ray, &hit) ||
        !plane_holds(level, plane, ray_at(&ray, hit.distance), hit.normal) ||
        faces_are_between(level, source, face_front(level, &ray, &hit)))
        return false;
    for (int band = 0; band < BANDS; band++)
        mirror->gains[band] = sqrtf(face_reflectances(&hit)[band]);
    return true;
}

typedef struct {
    Mirror mirror;
    float power, rank;
} Candidate;

static gint by_rank(gconstpointer first, gconstpointer second, gpointer unused G_GNUC_UNUSED)
{
    const Candidate *a = first, *b = second;
    return (a->rank < b->rank) - (a->rank > b->rank);
}

void mirrors_choose(const Mirrors *mirrors, const Level *level, Vec3 listener, Vec3 source,
                    RoomResponse *response)
{
    Candidate shown[MIRRORS_SEEN_MAX];
    int count = 0;
    for (int i = 0; i < mirrors->count; i++) {
        Mirror mirror = mirrors->each[i];
        if (!shows(&mirror, level, listener, source))
            continue;
        double metres = vec3_length(vec3_sub(plane_reflect(&mirror.plane, source), listener)) /
                        level->space->units_per_metre;
        float gain = mirror.gains[BAND_MID] / (float)MAX(metres, 1), power = gain * gain;
        bool is_playing = is_among(response->mirrors, response->mirror_count, mirror.id);
        shown[count++] = (Candidate){mirror, power, is_playing ? power * HYSTERESIS : power};
    }
    if (count > MIRRORS_MAX)
        g_qsort_with_data(shown, count, sizeof(Candidate), by_rank, NULL);
    response->mirror_count = MIN(count, MIRRORS_MAX);
    for (int i = 0; i < response->mirror_count; i++) {
        response->mirrors[i] = shown[i].mirror;
        response->mirrored += shown[i].power;
    }
}
