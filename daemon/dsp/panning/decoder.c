// All-round decoding (Zotter and Frank, 2012) is the first draft. Where the speakers are uneven it
// pulls sounds towards the crowded side, and on a dome it lifts the horizon by some 10 degrees. So
// the draft is then refined, by gradient descent on what a listener in the middle would hear.
#include "daemon/dsp/panning/decoder.h"

#include "daemon/dsp/panning/gains.h"

enum { PROBES_MAX = 400, STEPS = 50 };

// What the descent weighs: being heard from the wrong side, being blurred, being too loud or too
// soft, and straying from the draft.
static const float ASTRAY = 24, BLUR = 1, LOUDNESS = 0.5F, DRAFT = 0.1F;
static const float STEP = 0.08F, MOMENTUM = 0.9F;

// The cosine of 8 degrees. A direction that panning misses by more is one that the rig lacks.
static const double COVERED = 0.99;
static const float UNCOVERED_WEIGHT = 0.003F;

typedef float Matrix[HARMONICS_MAX][SPEAKERS_MAX];

// A plane wave to try the decoder on.
typedef struct {
    float harmonics[HARMONICS_MAX];
    Vec3 target; // where it should be heard from
    float weight;
} Probe;

typedef struct {
    int speakers, harmonics, probe_count;
    float x[SPEAKERS_MAX], y[SPEAKERS_MAX], z[SPEAKERS_MAX]; // the speakers' directions
    Probe probes[PROBES_MAX];
    Matrix draft, slope, pace;
} Descent;

// The weight of each order that gathers a beam's energy most tightly (max-rE): Legendre's
// polynomials, at the largest root of the next one.
static const float TAPERS[ORDER_MAX][ORDER_MAX + 1] = {
    {1, 0.577350F}, {1, 0.774597F, 0.4F}, {1, 0.861136F, 0.612334F, 0.304747F}};

// Decodes to an even rig of many virtual speakers, and pans those. Even steps in height cut a
// sphere into bands of equal area. Stereo's law is smooth, and needs no taper.
static void decode_all_round(Matrix gains, const Rig *rig, int order)
{
    enum { BANDS = 24, SECTORS = 72 };
    for (int band = 0; band < BANDS; band++) {
        double elevation = asin((2.0 * band + 1) / BANDS - 1) * 180 / M_PI;
        for (int sector = 0; sector < SECTORS; sector++) {
            Vec3 direction = direction_from_angles(360.0 * sector / SECTORS, elevation);
            float wave[HARMONICS_MAX], panned[SPEAKERS_MAX] = {0};
            ambisonics_encode_point(direction, wave);
            rig_pan_towards(rig, direction, panned);
            for (int i = 0; i < ambisonics_count(order); i++)
                gains_blend(gains[i], 1, panned, wave[i], rig->count);
        }
    }
    for (int i = 0; i < ambisonics_count(order); i++) {
        float taper = rig->vbap ? TAPERS[order - 1][ambisonics_order_of(i)] : 1;
        gains_scale(gains[i], taper / ambisonics_mean_power(i), rig->count);
    }
}

static void measure_levels(FieldDecoder *decoder, int speakers)
{
    for (int speaker = 0; speaker < speakers; speaker++) {
        float power = 0;
        for (int i = 0; i < HARMONICS_MAX; i++)
            power += powf(decoder->gains[i][speaker], 2) * ambisonics_mean_power(i);
        decoder->levels[speaker] = sqrtf(power);
    }
}

static void normalise(FieldDecoder *decoder, int speakers)
{
    measure_levels(decoder, speakers);
    float factor = 1 / sqrtf(gains_power(decoder->levels, speakers));
    for (int i = 0; i < HARMONICS_MAX; i++)
        gains_scale(decoder->gains[i], factor, speakers);
    gains_scale(decoder->levels, factor, speakers);
}

static Probe probe_from(const Rig *rig, Vec3 direction)
{
    float panned[SPEAKERS_MAX];
    rig_pan_towards(rig, direction, panned);
    Vec3 reached = {0};
    for (int i = 0; i < rig->count; i++)
        reached = vec3_add(reached, vec3_scale(rig->channels[i].direction, panned[i]));
    bool is_covered = vec3_dot(vec3_unit(reached), direction) > COVERED;
    Probe probe = {.target = direction, .weight = is_covered ? 1 : UNCOVERED_WEIGHT};
    ambisonics_encode_point(direction, probe.harmonics);
    return probe;
}

// Rings of a multiple of four keep whatever symmetry the rig has.
static void add_probes(Descent *descent, const Rig *rig)
{
    for (int elevation = -80; elevation <= 80; elevation += 10) {
        int sectors = 4 * (int)ceil(6 * cos(elevation * M_PI / 180));
        for (int sector = 0; sector < sectors; sector++)
            descent->probes[descent->probe_count++] =
                probe_from(rig, direction_from_angles(360.0 * sector / sectors, elevation));
    }
}

// A sound is heard from the mean of the speakers' directions, weighted by their powers: Gerzon's
// energy vector. The nearer that is to a length of 1, the sharper the sound.
static void add_slope(Descent *descent, Matrix gains, const Probe *probe)
{
    int count = descent->speakers;
    float heard[SPEAKERS_MAX], slopes[SPEAKERS_MAX];
    gains_clear(heard, count);
    for (int i = 0; i < descent->harmonics; i++)
        gains_blend(heard, 1, gains[i], probe->harmonics[i], count);
    float power = gains_power(heard, count) + 1e-9F;
    Vec3 vector = {0};
    for (int i = 0; i < count; i++)
        vector = vec3_add(vector, vec3_scale((Vec3){descent->x[i], descent->y[i], descent->z[i]},
                                             heard[i] * heard[i] / power));
    double along = vec3_dot(vector, probe->target);
    Vec3 across = vec3_sub(vector, vec3_scale(probe->target, along));
    Vec3 pull = vec3_add(vec3_scale(across, ASTRAY), vec3_scale(probe->target, BLUR * (along - 1)));
    pull = vec3_scale(pull, probe->weight / fmaxf(power, 0.5F));
    float common = LOUDNESS * tanhf(power - 1) - (float)vec3_dot(pull, vector);
    for (int i = 0; i < count; i++)
        slopes[i] =
            heard[i] *
            (common + (float)vec3_dot(pull, (Vec3){descent->x[i], descent->y[i], descent->z[i]}));
    for (int i = 0; i < descent->harmonics; i++)
        gains_blend(descent->slope[i], 1, slopes, probe->harmonics[i], count);
}

static void take_step(Descent *descent, Matrix gains)
{
    memset(descent->slope, 0, sizeof descent->slope);
    for (int i = 0; i < descent->probe_count; i++)
        add_slope(descent, gains, &descent->probes[i]);
    for (int i = 0; i < descent->harmonics; i++) {
        float scale = 1 / (ambisonics_mean_power(i) * (float)descent->probe_count);
        for (int speaker = 0; speaker < descent->speakers; speaker++) {
            float slope = scale * descent->slope[i][speaker] +
                          DRAFT * (gains[i][speaker] - descent->draft[i][speaker]);
            descent->pace[i][speaker] = MOMENTUM * descent->pace[i][speaker] - STEP * slope;
            gains[i][speaker] += descent->pace[i][speaker];
        }
    }
}

static void refine(Matrix gains, const Rig *rig, int order)
{
    g_autofree Descent *descent = g_new0(Descent, 1);
    descent->speakers = rig->count;
    descent->harmonics = ambisonics_count(order);
    for (int i = 0; i < rig->count; i++) {
        descent->x[i] = (float)rig->channels[i].direction.x;
        descent->y[i] = (float)rig->channels[i].direction.y;
        descent->z[i] = (float)rig->channels[i].direction.z;
    }
    add_probes(descent, rig);
    memcpy(descent->draft, gains, sizeof(Matrix));
    for (int step = 0; step < STEPS; step++)
        take_step(descent, gains);
}

void field_decoder_design(FieldDecoder *decoder, const Rig *rig, int order)
{
    *decoder = (FieldDecoder){0};
    if (layout_is_ambix(rig->layout)) {
        for (int i = 0; i < MIN(rig->count, ambisonics_count(order)); i++)
            decoder->gains[i][i] = 1;
        return measure_levels(decoder, rig->count);
    }
    if (!rig->vbap && order == 1) { // two cardioids, back to back
        decoder->gains[0][0] = decoder->gains[0][1] = decoder->gains[1][0] = 1;
        decoder->gains[1][1] = -1;
    } else {
        decode_all_round(decoder->gains, rig, order);
    }
    normalise(decoder, rig->count);
    if (rig->main_count > 2) {
        refine(decoder->gains, rig, order);
        normalise(decoder, rig->count);
    }
}
