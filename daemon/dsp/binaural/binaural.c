#include "daemon/dsp/binaural/binaural.h"

#include <string.h>

#include "daemon/dsp/binaural/hrtf_field.h"

static const float LEAP = 0.035F; // radians in a segment: about a turn a second

// The filters wait this many segments for a step of a quarter of a degree. The delay never waits.
static const float SLIGHT = 0.035F / 8;
enum { PATIENCE = 3 };

// Of nearness: from a metre to the nearest, an ear changes as it does over about a radian.
static const float NEARNESS_IN_RADIANS = 0.15F;

static inline void move_to(Binaural *binaural, BinauralRecipe recipe, float lag,
                           const float *heading, int dimensions)
{
    spline_aim(&binaural->delays[0], MAX(lag, 0));
    spline_aim(&binaural->delays[1], MAX(-lag, 0));
    float step_squared = 0;
    for (int i = 0; i < dimensions; i++)
        step_squared += (heading[i] - binaural->heading[i]) * (heading[i] - binaural->heading[i]);
    binaural->motion = BINAURAL_STILL;
    if (step_squared < SLIGHT * SLIGHT && binaural->patience-- > 0)
        return;
    if (step_squared > 0)
        binaural->motion = step_squared < LEAP * LEAP ? BINAURAL_DRIFTING : BINAURAL_LEAPING;
    for (int i = 0; i < dimensions; i++)
        binaural->heading[i] = heading[i];
    binaural->from = binaural->to;
    binaural->to = recipe;
    binaural->patience = PATIENCE;
}

void binaural_aim(Binaural *binaural, const Hrtf *hrtf, const Aim *aim)
{
    const float *direction = aim->direction;
    float lag, focus = 1 - aim->spread;
    HrtfBlend blend = hrtf_point(hrtf, direction, aim->spread, &lag);
    float closer = aim->nearness > 1 ? focus * (MIN(aim->nearness, NEARNESS_MAX) - 1) : 0;
    blend.nearness = 1 + closer;
    blend.rightward = direction[0];
    const float heading[] = {focus * direction[0], focus * direction[1], focus * direction[2],
                             closer * NEARNESS_IN_RADIANS};
    move_to(binaural, (BinauralRecipe){blend}, lag, heading, G_N_ELEMENTS(heading));
}

void binaural_aim_bed(Binaural *binaural, const Hrtf *hrtf, Bed bed, int channel,
                      const Basis *listener)
{
    if (bed_is_field(bed)) {
        Harmonics turned = bed_harmonics(bed, channel, listener);
        turned.first += hrtf_field_first(bed.order);
        move_to(binaural, (BinauralRecipe){.field = turned}, 0, turned.weights, turned.count);
        return;
    }
    Channel source = bed_channel(bed, channel);
    Aim aim = {{source.direction.x, source.direction.y, source.direction.z}};
    if (source.role == ROLE_LFE) // left out, as from any downmix
        move_to(binaural, (BinauralRecipe){0}, 0, aim.direction, G_N_ELEMENTS(aim.direction));
    else
        binaural_aim(binaural, hrtf, &aim);
}

size_t binaural_size(const Hrtf *hrtf)
{
    int frames = MAX(hrtf->taps, hrtf->field_taps) + EARS * hrtf->reach;
    return offsetof(Binaural, history) + frames * sizeof(float);
}

static void forget(Binaural *binaural, const Hrtf *hrtf, bool is_field)
{
    memset(binaural, 0, offsetof(Binaural, history));
    binaural->is_field = is_field;
    memset(binaural->history, 0,
           (binaural_taps(binaural, hrtf) + EARS * hrtf->reach) * sizeof(float));
}

static void settle(Binaural *binaural)
{
    binaural->motion = BINAURAL_STILL;
    for (int ear = 0; ear < EARS; ear++)
        binaural->delays[ear] = spline_holding(binaural->delays[ear].future);
}

void binaural_reset(Binaural *binaural, const Hrtf *hrtf, const Aim *aim)
{
    forget(binaural, hrtf, false);
    binaural_aim(binaural, hrtf, aim);
    settle(binaural);
}

void binaural_reset_bed(Binaural *binaural, const Hrtf *hrtf, Bed bed, int channel,
                        const Basis *listener)
{
    forget(binaural, hrtf, bed_is_field(bed));
    binaural_aim_bed(binaural, hrtf, bed, channel, listener);
    settle(binaural);
}

void binaural_run(Binaural *binaural, const Hrtf *hrtf, const float *in, float *left, float *right,
                  Block block)
{
    SIMD_PICK(binaural_kernels, hrtf->simd)->run(binaural, hrtf, in, left, right, block);
}
