#include "daemon/dsp/binaural/binaural.h"

#include <string.h>

static const float LEAP = 0.035F; // radians in a segment: about a turn a second

static void move_to(Binaural *binaural, HrtfBlend blend, float lag, const float heading[3])
{
    float step_squared = 0;
    for (int i = 0; i < 3; i++) {
        float step = heading[i] - binaural->heading[i];
        step_squared += step * step;
        binaural->heading[i] = heading[i];
    }
    binaural->motion = step_squared == 0            ? BINAURAL_STILL
                       : step_squared < LEAP * LEAP ? BINAURAL_DRIFTING
                                                    : BINAURAL_LEAPING;
    binaural->from = binaural->to;
    binaural->to = blend;
    spline_aim(&binaural->delays[0], MAX(lag, 0));
    spline_aim(&binaural->delays[1], MAX(-lag, 0));
}

void binaural_aim(Binaural *binaural, const Hrtf *hrtf, const float direction[3], float spread)
{
    float lag, focus = 1 - spread;
    HrtfBlend blend = hrtf_point(hrtf, direction, spread, &lag);
    move_to(binaural, blend, lag,
            (float[]){focus * direction[0], focus * direction[1], focus * direction[2]});
}

void binaural_aim_bed(Binaural *binaural, const Hrtf *hrtf, BedKind kind, int channel, int channels,
                      const Basis *listener)
{
    HrtfBlend blend = {0};
    if (kind == BED_AMBIX) {
        for (int i = 0; i < FIRST_ORDER; i++)
            blend.nodes[i] = HRTF_FIELD_NODE + i;
        ambisonics_turn(channel, listener, blend.weights);
        move_to(binaural, blend, 0, blend.weights + 1);
        return;
    }
    Channel source = layout_file_channel(channel, channels);
    float direction[] = {source.direction.x, source.direction.y, source.direction.z};
    if (source.role == ROLE_LFE) // left out, as from any downmix
        move_to(binaural, blend, 0, direction);
    else
        binaural_aim(binaural, hrtf, direction, 0);
}

static void forget(Binaural *binaural, const Hrtf *hrtf)
{
    memset(binaural, 0,
           offsetof(Binaural, history) + (hrtf->taps + EARS * hrtf->reach) * sizeof(float));
}

static void settle(Binaural *binaural)
{
    binaural->motion = BINAURAL_STILL;
    for (int ear = 0; ear < EARS; ear++)
        binaural->delays[ear] = spline_holding(binaural->delays[ear].future);
}

void binaural_reset(Binaural *binaural, const Hrtf *hrtf, const float direction[3], float spread)
{
    forget(binaural, hrtf);
    binaural_aim(binaural, hrtf, direction, spread);
    settle(binaural);
}

void binaural_reset_bed(Binaural *binaural, const Hrtf *hrtf, BedKind kind, int channel,
                        int channels, const Basis *listener)
{
    forget(binaural, hrtf);
    binaural_aim_bed(binaural, hrtf, kind, channel, channels, listener);
    settle(binaural);
}

void binaural_run(Binaural *binaural, const Hrtf *hrtf, const float *in, float *left, float *right,
                  Block block)
{
    SIMD_PICK(binaural_kernels, hrtf->simd)->run(binaural, hrtf, in, left, right, block);
}
