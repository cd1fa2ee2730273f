#include "daemon/acoustics/rooms/field.h"

#include "daemon/acoustics/rooms/sampling.h"
#include "daemon/model/air.h"

// In metres.
static const double RAY_LENGTH = 300;
static const double SKY = 64;    // how far a ray that hits nothing leaves energy
static const double SPACING = 2; // between the points where a ray leaves energy
static const double NEAR = 2.5;  // only this near a face is a site of any use

enum { POINTS_MAX = 8, BOUNCES_MAX = 1000, RESTING_BOUNCES = 16 * GENERATION_BOUNCES };
// Within one room, a ray that has bounced this often could have set out any way.
enum { MIXED_BOUNCES = 3 };
// A ray is split in two for each 6 dB by which the field is fainter than at the listener.
enum { SPLITS_MAX = 8, BRANCHES_MAX = 64 };

// One ray, on its way.
typedef struct {
    Ray ray;
    Quad energy;  // in each band
    Quad bearing; // that it set out in, with an extra of 1
    float weight; // it stands for this many rays, of which the others have been dropped
    float fate;   // it is dropped when the root of its energy falls to this
    double seconds;
    int bounces, bin;
    int splits;       // it is one of two to this power
    const Site *site; // the last that it passed
} Particle;

void field_init(Field *field)
{
    *field = (Field){.random = 1};
    sites_init(&field->sites);
    spread_directions(field->scatter, SCATTER_DIRECTIONS);
}

void field_clear(Field *field)
{
    sites_clear(&field->sites);
}

float time_bin_end(int bin)
{
    static const float ends[TIME_BINS] = {0.015F, 0.023F, 0.036F, 0.056F, 0.087F, 0.134F,
                                          0.208F, 0.322F, 0.5F,   0.775F, 1.2F,   1.86F,
                                          2.88F,  4.47F,  6.93F,  10.7F};
    return ends[bin];
}

Blend field_blend(const Field *field)
{
    float share = field->has_before ? MIN((float)field->bounces / GENERATION_BOUNCES, 1) : 1;
    return (Blend){1 - share, field->rays ? share / (float)field->rays : 0};
}

static void begin_generation(Field *field, Blend kept)
{
    sites_age(&field->sites, kept.before, kept.now);
    field->rays = field->bounces = 0;
    field->has_before = kept.now > 0;
    field->is_outdated = false;
}

void field_forget(Field *field)
{
    begin_generation(field, (Blend){0});
}

// From 0 to 1.
static double draw(Field *field)
{
    field->random = field->random * 1664525 + 1013904223;
    return field->random * 0x1p-32;
}

// What the air leaves of each band.
static Quad through_air(const FieldSetting *setting, double metres)
{
    Quad lost = {air_absorption(BAND_LOW), air_absorption(BAND_MID), air_absorption(BAND_HIGH)};
    lost *= setting->has_air ? (float)metres : 0;
    return 1 / (1 + lost * (1 + lost / 2));
}

static void deposit(Site *site, Particle *particle, Quad energy, double seconds)
{
    Flux *flux = &site->now;
    energy /= site->volume;
    if (particle->bounces == 0) {
        energy = (Quad){0, 0, 0, energy[BAND_MID]};
    } else {
        while (particle->bin < TIME_BINS - 1 && seconds > time_bin_end(particle->bin))
            particle->bin++;
        flux->times[particle->bin] += energy;
        if (particle->bounces >= MIXED_BOUNCES)
            flux->bearing += particle->bearing * energy[BAND_MID];
    }
    Vec3 way = particle->ray.direction;
    flux->sides[0 + (way.x < 0)] += energy * (float)fabs(way.x);
    flux->sides[2 + (way.y < 0)] += energy * (float)fabs(way.y);
    flux->sides[4 + (way.z < 0)] += energy * (float)fabs(way.z);
}

// Takes the particle to the end of its ray, leaving energy at evenly spaced points.
static void fly(Field *field, const FieldSetting *setting, Particle *particle, double metres,
                bool ends_at_face)
{
    double metre = setting->level->space->units_per_metre;
    particle->site = NULL;
    double spacing = MAX(SPACING, metres / POINTS_MAX), first = spacing * draw(field);
    Quad energy = particle->energy * through_air(setting, first) *
                  (particle->weight * (float)spacing / (float)(1 << particle->splits));
    Quad kept = through_air(setting, spacing);
    for (int i = 0; first + i * spacing < metres; i++, energy *= kept) {
        double along = first + i * spacing;
        Vec3 point = ray_at(&particle->ray, along * metre);
        bool is_near =
            (particle->bounces && along < NEAR) || (ends_at_face && metres - along < NEAR);
        Site *site = sites_find(&field->sites, setting->level, point, is_near);
        particle->site = site;
        if (!site)
            continue;
        site->anchor = point;
        deposit(site, particle, energy, particle->seconds + along / setting->speed_of_sound);
    }
    particle->energy *= through_air(setting, metres);
    particle->seconds += metres / setting->speed_of_sound;
}

static float brightness_of(const Field *field, const Site *site)
{
    Blend blend = field_blend(field);
    Quad sum = {0};
    for (int side = 0; site && side < SIDES; side++)
        sum += site->before.sides[side] * blend.before + site->now.sides[side] * blend.now;
    return sum[BAND_MID];
}

// Rays are dropped as they weaken, so that their number falls with the root of their energy, and
// those that are left stand for the rest. False for one that is dropped.
static bool weigh(Particle *particle)
{
    Quad energy = particle->energy;
    float left = sqrtf(MAX(energy[BAND_MID], MAX(energy[BAND_LOW], energy[BAND_HIGH])));
    particle->weight = 1 / left;
    return left > particle->fate && particle->bounces < BOUNCES_MAX;
}

// The branches of one ray that have yet to be followed.
typedef struct {
    Particle waiting[BRANCHES_MAX];
    int count, made;
    float brightest;
} Branches;

static void scatter(Field *field, Particle *particle, Vec3 normal)
{
    // By Lambert's law, a unit sphere that rests on the face is hit evenly all over.
    Vec3 chance = field->scatter[(int)(draw(field) * SCATTER_DIRECTIONS)];
    particle->ray.direction = vec3_unit(vec3_add(normal, vec3_scale(chance, 0.999)));
}

// Few rays find their way to a far room, so those that do are split, and those that come back are
// thinned. False for one that is dropped.
static bool branch(Field *field, Branches *branches, Particle *particle, Vec3 normal)
{
    if (!particle->site)
        return true;
    float relative = brightness_of(field, particle->site) * (float)(1 << 2 * particle->splits);
    if (particle->splits && relative > 2 * branches->brightest) {
        particle->splits--;
        return draw(field) < 0.5;
    }
    if (relative < branches->brightest / 4 && particle->splits < SPLITS_MAX &&
        branches->made < BRANCHES_MAX) {
        particle->splits++;
        branches->made++;
        Particle *twin = &branches->waiting[branches->count++];
        *twin = *particle;
        twin->fate = (float)draw(field) / twin->weight;
        scatter(field, twin, normal);
    }
    return true;
}

// Takes the particle to the next face and off it again. False if that is its end.
static bool advance(Field *field, const FieldSetting *setting, Branches *branches,
                    Particle *particle)
{
    const Level *level = setting->level;
    Hit hit;
    bool has_hit = faces_nearest(level, particle->ray, &hit);
    field->bounces++;
    fly(field, setting, particle, has_hit ? hit.distance / level->space->units_per_metre : SKY,
        has_hit);
    if (!has_hit)
        return false;
    particle->bounces++;
    particle->energy *= face_reflectances(&hit);
    particle->ray.start = face_front(level, &particle->ray, &hit);
    scatter(field, particle, hit.normal);
    return weigh(particle) && branch(field, branches, particle, hit.normal);
}

// The rays' directions and fates are evenly spread, and so add little noise.
static void follow_ray(Field *field, const FieldSetting *setting, float brightest)
{
    Vec3 lot = even_point(field->launched++), way = direction_at(lot.x, lot.y);
    Branches branches;
    branches.count = branches.made = 1;
    branches.brightest = brightest;
    branches.waiting[0] =
        (Particle){{setting->listener, way, RAY_LENGTH * setting->level->space->units_per_metre},
                   .energy = {1, 1, 1},
                   .bearing = {(float)way.x, (float)way.y, (float)way.z, 1},
                   .weight = 1,
                   .fate = (float)lot.z};
    field->rays++;
    while (branches.count) {
        Particle particle = branches.waiting[--branches.count];
        while (advance(field, setting, &branches, &particle)) {
        }
    }
}

bool field_trace(Field *field, const FieldSetting *setting, int bounces)
{
    if (field->is_outdated && field->bounces >= GENERATION_BOUNCES)
        begin_generation(field, field_blend(field));
    if (field->bounces >= RESTING_BOUNCES)
        return false;
    for (int until = field->bounces + bounces; field->bounces < until;) {
        const Site *own = sites_find(&field->sites, setting->level, setting->listener, true);
        follow_ray(field, setting, brightness_of(field, own));
    }
    return true;
}
