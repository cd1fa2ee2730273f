#include "daemon/acoustics/rooms/outlook.h"

#include "daemon/acoustics/occlusion.h"
#include "daemon/acoustics/rooms/sampling.h"
#include "daemon/acoustics/slab.h"
#include "daemon/model/air.h"

// In metres. A site right at a face may be a sliver, so the field is read a little way from it.
static const double RAY_LENGTH = 150, STANDOFF = 0.8;
static const double DOOR_REACH = 30;
static const double GRAZING = 0.1; // the least cosine with which a ray is taken to meet a face
static const float SOUNDPROOF_DB = -90;
// In cubic metres. Few rays pass through a smaller site, and it counts for less.
static const float TRUSTED_VOLUME = 12;

// The decay is the slope between these levels of the energy that is still to come.
static const float SLOPE_FROM_DB = -5, SLOPE_TO_DB = -20;
static const float LONGEST_PREDELAY = 0.08F;

// The length of the mean bearing at which a reverb begins to lean, and at which it has one side.
// The ear follows the first arrival, so a door is heard more plainly than its share of the energy.
static const double LEAN_FROM = 0.05, LEAN_TO = 0.22, MOST_LEAN = 0.9;

enum { ANCHORS_TRIED = 12, SHAPE_RAYS = 32 };

static Glimpse glimpse_of(Vec3 point, Vec3 normal, float reflectance)
{
    return (Glimpse){point, {(float)normal.x, (float)normal.y, (float)normal.z}, reflectance};
}

static void add_leak(Outlook *outlook, const Level *level, const Ray *ray, const Hit *hit,
                     double area)
{
    Vec3 beyond = vec3_scale(hit->normal, -1);
    Vec3 point =
        vec3_add(ray_at(ray, hit->distance), vec3_scale(beyond, level_units(level, STANDOFF)));
    if (hit_surface(hit)->transmission[BAND_LOW] > SOUNDPROOF_DB)
        outlook->leaks[outlook->leak_count++] = (Leak){glimpse_of(point, beyond, 0), (float)area};
}

typedef struct {
    const Level *level;
    Vec3 place;
    int count;
    const Obstacle *nearest[OUTLOOK_DOORS + 1];
} Doors;

static void note_door(void *data, const Obstacle *obstacle)
{
    Doors *doors = data;
    if (!obstacle_is_leaf(obstacle, doors->level))
        return;
    double distance = vec3_distance(box_centre(obstacle->bounds), doors->place);
    int at = doors->count;
    for (; at > 0 &&
           distance < vec3_distance(box_centre(doors->nearest[at - 1]->bounds), doors->place);
         at--)
        doors->nearest[at] = doors->nearest[at - 1];
    doors->nearest[at] = obstacle;
    doors->count = MIN(doors->count + 1, OUTLOOK_DOORS);
}

// A door lets through far more than its wall, and so few rays would find it only by chance.
static void add_doors(Outlook *outlook, const Doors *doors)
{
    for (int i = 0; i < doors->count; i++) {
        Slab slab = slab_of(doors->nearest[i]);
        Ray ray = ray_between(outlook->place, slab.middle);
        ray.length += level_units(doors->level, STANDOFF);
        Hit hit;
        if (faces_nearest(doors->level, ray, &hit) && hit.obstacle == doors->nearest[i])
            add_leak(outlook, doors->level, &ray, &hit, 4 * slab.halves[1] * slab.halves[2]);
    }
}

static bool is_among(const Doors *doors, const Obstacle *obstacle)
{
    for (int i = 0; i < doors->count; i++)
        if (doors->nearest[i] == obstacle)
            return true;
    return false;
}

void outlook_cast(Outlook *outlook, const Level *level, Vec3 place)
{
    double metre = level->space->units_per_metre, reach = 0, volume = 0;
    Vec3 moment = {0};
    Vec3 directions[OUTLOOK_RAYS];
    spread_directions(directions, OUTLOOK_RAYS);
    Doors doors = {level, place};
    level_visit(level, box_grown((Box){place, place}, DOOR_REACH * metre), note_door, &doors);
    outlook->place = place;
    outlook->count = outlook->leak_count = 0;
    outlook->reflectance = (Quad){0};
    for (int i = 0; i < OUTLOOK_RAYS; i++) {
        Ray ray = {place, directions[i], RAY_LENGTH * metre};
        Hit hit;
        if (!faces_nearest(level, ray, &hit))
            continue;
        Quad reflectance = face_reflectances(&hit);
        reach += hit.distance;
        // The ray stands for a cone, whose centre is three quarters of the way along it.
        double cone = hit.distance * hit.distance * hit.distance;
        volume += cone;
        moment = vec3_add(moment, vec3_scale(ray.direction, 0.75 * hit.distance * cone));
        outlook->reflectance += reflectance / (float)OUTLOOK_RAYS;
        outlook->each[outlook->count++] =
            glimpse_of(ray_at(&ray, hit.distance - MIN(STANDOFF * metre, hit.distance / 2)),
                       hit.normal, reflectance[BAND_MID]);
        if (!is_among(&doors, hit.obstacle))
            add_leak(outlook, level, &ray, &hit, 0);
    }
    // A point within a room is about two thirds of a free path from what it sees.
    outlook->free_path = (float)(1.5 * reach / metre / MAX(outlook->count, 1));
    outlook->centre = volume > 0 ? vec3_add(place, vec3_scale(moment, 1 / volume)) : place;
    outlook->surface = 0;
    add_doors(outlook, &doors);
}

static Quad falling_on(const Glimpse *face, const Site *site, Blend blend)
{
    Quad sum = {0};
    for (int axis = 0; axis < 3; axis++) {
        int side = 2 * axis + (face->normal[axis] > 0);
        sum += (site->before.sides[side] * blend.before + site->now.sides[side] * blend.now) *
               (face->normal[axis] * face->normal[axis]);
    }
    return sum;
}

// When the energy that is still to come has fallen to `db`. It falls exponentially within a bin.
static float time_of_level(const float *to_come, float db)
{
    float wanted = to_come[0] * powf(10, db / 10);
    int bin = 0;
    while (bin < TIME_BINS - 2 && to_come[bin + 1] > wanted)
        bin++;
    float start = bin ? time_bin_end(bin - 1) : 0, next = MAX(to_come[bin + 1], to_come[0] * 1e-5F);
    float fall = MAX(logf(to_come[bin] / next), 1e-3F);
    return start + (time_bin_end(bin) - start) * logf(to_come[bin] / wanted) / fall;
}

static float decay_of(const Quad *times, int band)
{
    float to_come[TIME_BINS + 1] = {0};
    for (int bin = TIME_BINS - 1; bin >= 0; bin--)
        to_come[bin] = to_come[bin + 1] + times[bin][band];
    if (!(to_come[0] > 1e-20F))
        return SHORTEST_DECAY;
    float seconds = time_of_level(to_come, SLOPE_TO_DB) - time_of_level(to_come, SLOPE_FROM_DB);
    return CLAMP(seconds * 60 / (SLOPE_FROM_DB - SLOPE_TO_DB), SHORTEST_DECAY, LONGEST_DECAY);
}

// Some rays happen on long free paths and outlive the rest, which Eyring's formula leaves out. This
// takes that back, by Kuttruff's correction. `flight` is the seconds of one free path.
static float as_eyring(float decay, float flight)
{
    const float variance = 0.4F; // of the free paths, over the square of their mean
    float loss = MIN(6 * (float)M_LN10 * flight / decay, 1);
    return MAX(decay / (1 + variance / 2 * loss), SHORTEST_DECAY);
}

static Vec3 lean_of(Quad bearing)
{
    Vec3 sum = {bearing[0], bearing[1], bearing[2]};
    double focus = bearing[QUAD_EXTRA] > 0 ? vec3_length(sum) / bearing[QUAD_EXTRA] : 0;
    double lean = CLAMP((focus - LEAN_FROM) / (LEAN_TO - LEAN_FROM), 0, 1);
    return vec3_scale(vec3_unit(sum), MOST_LEAN * lean * lean * (3 - 2 * lean));
}

static Tail tail_of(Site *const *sites, int count, Blend blend)
{
    Quad times[TIME_BINS] = {0}, bearing = {0};
    for (int i = 0; i < count; i++) {
        Site *site = sites[i];
        float before = blend.before * site->weight, now = blend.now * site->weight;
        for (int bin = 0; bin < TIME_BINS; bin++)
            times[bin] += site->before.times[bin] * before + site->now.times[bin] * now;
        bearing += site->before.bearing * before + site->now.bearing * now;
        site->weight = 0;
    }
    return (Tail){
        {decay_of(times, BAND_LOW), decay_of(times, BAND_MID), decay_of(times, BAND_HIGH)},
        .bearing = lean_of(bearing)};
}

// A site can reach through a wall whose plane was missed, such as a curved one. But no ray has been
// on the far side of a sealed wall, so from there no anchor is in sight.
static bool sees_an_anchor(const Outlook *outlook, const Level *level, Site *const *sites,
                           int count)
{
    for (int i = 0; i < count; i += 1 + count / ANCHORS_TRIED)
        if (!faces_are_between(level, outlook->place, sites[i]->anchor))
            return true;
    return false;
}

Reverberation outlook_listen(const Outlook *outlook, Field *field, const FieldSetting *setting)
{
    Blend blend = field_blend(field);
    Site *lit[OUTLOOK_RAYS] = {0};
    int lit_count = 0;
    Quad sum = {0};
    float trust = 0, reflectance = 0;
    for (const Glimpse *face = outlook->each; face < outlook->each + outlook->count; face++) {
        Site *site = sites_find(&field->sites, setting->level, face->point, false);
        float weight = site ? MIN(site->volume / TRUSTED_VOLUME, 1) : 1;
        Quad falling = site ? falling_on(face, site, blend) : (Quad){0};
        trust += weight;
        reflectance += face->reflectance;
        if (!site || face->reflectance == 0 || falling[BAND_MID] + falling[QUAD_EXTRA] == 0)
            continue;
        sum += falling * (weight * face->reflectance);
        if (site->weight == 0)
            lit[lit_count++] = site;
        site->weight += weight * face->reflectance;
    }
    Tail tail = tail_of(lit, lit_count, blend);
    if (!sees_an_anchor(outlook, setting->level, lit, lit_count))
        return (Reverberation){0};
    float flight = outlook->free_path / (float)setting->speed_of_sound;
    tail.predelay = MIN(flight, LONGEST_PREDELAY);
    for (int band = 0; band < BANDS; band++)
        tail.decay[band] = as_eyring(tail.decay[band], flight);
    // A face that is lit by E has the radiance E / pi. The sphere has 4 pi of that, and the
    // straight sound at 1 m is 1 / (4 pi).
    sum *= 16 * (float)M_PI * (float)outlook->count / (OUTLOOK_RAYS * trust);
    return (Reverberation){sum[QUAD_EXTRA], sum[BAND_MID], reflectance / (float)outlook->count,
                           tail};
}

// Rays from beside a wall misjudge a room's shape, so these start at its centre.
static void measure_room(Outlook *outlook, const Level *level)
{
    Vec3 directions[SHAPE_RAYS];
    spread_directions(directions, SHAPE_RAYS);
    Vec3 from = faces_are_between(level, outlook->place, outlook->centre) ? outlook->place
                                                                          : outlook->centre;
    double volume = 0, surface = DBL_MIN;
    for (int i = 0; i < SHAPE_RAYS; i++) {
        Hit hit;
        if (!faces_nearest(level, (Ray){from, directions[i], level_units(level, RAY_LENGTH)}, &hit))
            continue;
        double across = 4 * G_PI / SHAPE_RAYS * hit.distance * hit.distance;
        volume += across * hit.distance / 3;
        surface += across / MAX(-vec3_dot(hit.normal, directions[i]), GRAZING);
    }
    outlook->surface = surface;
    outlook->depth = (float)(4 * volume / surface / level_units(level, 1));
}

// A wall may have more layers than its first face.
static void measure_leak(Leak *leak, Outlook *outlook, const Level *level)
{
    if (outlook->surface == 0)
        measure_room(outlook, level);
    float share =
        leak->area > 0 ? (float)fmin(leak->area / outlook->surface, 0.5) : 1.0F / OUTLOOK_RAYS;
    const float *normal = leak->back.normal;
    Vec3 across =
        vec3_scale((Vec3){normal[0], normal[1], normal[2]}, level_units(level, 1.01 * STANDOFF));
    Occlusion walls =
        occlusion_measure(level, vec3_sub(leak->back.point, across), leak->back.point);
    for (int band = 0; band < BANDS && walls.walls; band++)
        leak->passed[band] = share * walls.power[band] * lowpass_power(walls.lowpass, band);
    leak->is_measured = true;
}

// Of the two-pole low-pass that leaves that share of the power in a band.
static float cutoff_leaving(float share, int band)
{
    return share < 1 ? BAND_HZ[band] / sqrtf(sqrtf(1 / MAX(share, 1e-6F) - 1)) : OCCLUSION_OPEN_HZ;
}

// All of a sound's power falls on its room's faces, and falls there again until it is absorbed.
// What they let through lights the space beyond, as a reflection lights its own.
Ringing outlook_listen_behind(Outlook *outlook, Field *field, const FieldSetting *setting)
{
    Blend blend = field_blend(field);
    Site *lit[G_N_ELEMENTS(outlook->leaks)];
    int lit_count = 0;
    Quad sum = {0};
    for (Leak *leak = outlook->leaks; leak < outlook->leaks + outlook->leak_count; leak++) {
        Site *site = sites_find(&field->sites, setting->level, leak->back.point, false);
        Quad falling = site ? falling_on(&leak->back, site, blend) : (Quad){0};
        if (!site || falling[BAND_MID] + falling[QUAD_EXTRA] == 0)
            continue;
        if (!leak->is_measured)
            measure_leak(leak, outlook, setting->level);
        if (leak->passed[BAND_LOW] == 0)
            continue;
        sum += leak->passed * (falling + falling[QUAD_EXTRA]);
        if (site->weight == 0)
            lit[lit_count++] = site;
        site->weight += leak->passed[BAND_LOW];
    }
    if (!lit_count)
        return (Ringing){0};
    sum *= 16 * (float)M_PI / (1 - outlook->reflectance);
    float cutoff = MIN(cutoff_leaving(sum[BAND_MID] / sum[BAND_LOW], BAND_MID),
                       cutoff_leaving(sum[BAND_HIGH] / sum[BAND_LOW], BAND_HIGH));
    cutoff = MIN(cutoff, OCCLUSION_OPEN_HZ);
    Ringing found = {sum[BAND_LOW], log2f(OCCLUSION_OPEN_HZ / cutoff),
                     tail_of(lit, lit_count, blend)};
    // It rings for as long as the longer of the two rooms.
    float flight = outlook->free_path / (float)setting->speed_of_sound;
    found.tail.predelay = MIN(flight, LONGEST_PREDELAY);
    for (int band = 0; band < BANDS; band++) {
        float loss = -logf(MAX(outlook->reflectance[band], 0.01F)) / MAX(outlook->depth, 0.1F) +
                     (setting->has_air ? air_absorption(band) : 0); // for each metre
        float own = 6 * (float)M_LN10 / loss / (float)setting->speed_of_sound;
        found.tail.decay[band] = CLAMP(own, found.tail.decay[band], LONGEST_DECAY);
    }
    return found;
}
