// The rate is raised and lowered by one low-pass, split into its phases. That has minimum phase, so
// the effect is late by a few frames only, and needs no making up for. The dry signal goes through
// the same low-pass, or a mix of the two would cancel in the highs.
#include "daemon/dsp/effects/drive.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/dsp/kernels/fir.h"
#include "daemon/dsp/kernels/sinc.h"
#include "daemon/dsp/kernels/spectrum.h"

enum { PHASES = 8, TAPS = 48, ALL_TAPS = PHASES * TAPS };

// As a part of the sample rate. It is flat to 0.42, and rejects all above 0.5.
static const double CUTOFF = 0.458, REJECTION_DB = 66;

// The frames that a filter still needs, then the block.
typedef float History[TAPS + BLOCK_MAX];

typedef struct {
    History input, driven[PHASES];
} DriveChannel;

typedef struct {
    Effect effect;
    Spline octaves; // the gain's logarithm to base 2
    DriveChannel *channels;
} Drive;

static float phases[PHASES][TAPS];

static void *design_lowpass(void *nothing)
{
    enum { SIZE = 1 << 15 };
    double weights[ALL_TAPS], sum = 0;
    float taps[ALL_TAPS];
    sinc_design(weights, ALL_TAPS, CUTOFF / PHASES, 0.5, REJECTION_DB);
    for (int i = 0; i < ALL_TAPS; i++)
        taps[i] = (float)weights[i];
    g_autofree double *powers = spectrum_powers(taps, ALL_TAPS, SIZE);
    for (int i = 0; i <= SIZE / 2; i++)
        powers[i] += 1e-9;
    spectrum_minimum_phase(powers, SIZE, taps, ALL_TAPS);
    for (int i = 0; i < ALL_TAPS; i++)
        sum += taps[i];
    for (int i = 0; i < ALL_TAPS; i++)
        phases[i % PHASES][i / PHASES] = (float)(taps[i] * PHASES / sum);
    return nothing;
}

static bool make(Effect *effect, const EffectPlan *plan, GError **error)
{
    static GOnce designed = G_ONCE_INIT;
    g_once(&designed, design_lowpass, NULL);
    Drive *drive = (Drive *)effect;
    drive->channels = effect_allocate(plan->channels, sizeof(DriveChannel), error);
    return drive->channels;
}

static void clear(Effect *effect)
{
    free(((Drive *)effect)->channels);
}

static void set(Effect *effect, bool at_once)
{
    Drive *drive = (Drive *)effect;
    spline_move(&drive->octaves, effect->values[VALUE_DB] * (float)(M_LN10 / M_LN2 / 20), at_once);
}

// Near 0 the quotient would lose the signal to rounding, so the series stands in.
static inline vfloat vtanh(vfloat x)
{
    vfloat power = vexp2(vmin(vmax(x, vsplat(-10)), vsplat(10)) * (float)(2 / M_LN2));
    vfloat square = x * x;
    vfloat series = x * (1 + square * (-1.0F / 3 + square * (2.0F / 15 - square * (17.0F / 315))));
    return vselect(square < 0.04F, series, (power - 1) / (power + 1));
}

static void distort(const Drive *drive, float *samples, const float *gains, Block block)
{
    Ramp mix = spline_ramp(&drive->effect.mix);
    for (int at = 0; at < block.frames; at += LANES) {
        vfloat dry = vload(samples + at), wet = vtanh(dry * vload(gains + at));
        vfloat share = RAMP_AT(mix, vprogress(block, at));
        vstore(samples + at, (dry * (1 - share) + wet * share) * (1.0F / PHASES));
    }
}

static void run_channel(const Drive *drive, DriveChannel *channel, float *samples,
                        const float *gains, Block block)
{
    size_t bytes = block.frames * sizeof(float);
    memcpy(channel->input + TAPS, samples, bytes);
    memset(samples, 0, bytes);
    for (int phase = 0; phase < PHASES; phase++) {
        float *history = channel->driven[phase], *driven = memset(history + TAPS, 0, bytes);
        fir_add(driven, channel->input + TAPS, phases[phase], TAPS, block.frames);
        distort(drive, driven, gains, block);
        fir_add(samples, driven, phases[PHASES - 1 - phase], TAPS, block.frames);
        memmove(history, history + block.frames, TAPS * sizeof(float));
    }
    memmove(channel->input, channel->input + block.frames, TAPS * sizeof(float));
}

static void run(Effect *effect, float *const *channels, const Sidechain *sidechain, Block block)
{
    (void)sidechain;
    Drive *drive = (Drive *)effect;
    float gains[BLOCK_MAX];
    Ramp octaves = spline_ramp(&drive->octaves);
    for (int at = 0; at < block.frames; at += LANES)
        vstore(gains + at, vexp2(RAMP_AT(octaves, vprogress(block, at))));
    for (int channel = 0; channel < effect->channels; channel++)
        run_channel(drive, &drive->channels[channel], channels[channel], gains, block);
}

static int tail(const Effect *effect)
{
    (void)effect;
    return 2 * TAPS;
}

static void hush(Effect *effect)
{
    memset(((Drive *)effect)->channels, 0, effect->channels * sizeof(DriveChannel));
}

const EffectRow SIMD_TABLE(drive_row) = {
    EFFECT_BASICS(Drive),
    .values = HAS(DB),
    .initial_db = 12,
    .applies_mix = true,
};
