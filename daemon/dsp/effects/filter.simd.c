// Each response is a sum of the outputs of one state-variable filter with trapezoidal integrators.
// Unlike the cookbook's own direct form, that stays calm while it is tuned, and is accurate in
// floats at the lowest frequencies. A channel is in each lane.
#include "daemon/dsp/effects/filter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/dsp/kernels/vector.h"

// As a part of the sample rate.
static const double HIGHEST_FREQUENCY = 0.49;

// In a segment. A sweep that is any faster clicks.
static const float OCTAVES_MAX = 3;

// The first two are logarithms to base 2. The rest weigh the input and the integrators.
enum { TANGENT, DAMPING, DIRECT, BAND, LOW, CONTROLS };

typedef struct {
    Effect effect;
    Spline controls[CONTROLS];
    float *band, *low; // of each channel
} Filter;

// What each frame of a block multiplies by.
typedef struct {
    float band_decay[BLOCK_MAX], coupling[BLOCK_MAX], low_gain[BLOCK_MAX];
    float direct[BLOCK_MAX], band[BLOCK_MAX], low[BLOCK_MAX];
} Tuning;

static int padded(int channels)
{
    return (channels + LANES - 1) / LANES * LANES;
}

static bool make(Effect *effect, const EffectPlan *plan, GError **error)
{
    Filter *filter = (Filter *)effect;
    filter->band = effect_allocate(2 * padded(plan->channels), sizeof(float), error);
    filter->low = filter->band ? filter->band + padded(plan->channels) : NULL;
    return filter->band;
}

static void clear(Effect *effect)
{
    free(((Filter *)effect)->band);
}

static void find_controls(const Effect *effect, float *to)
{
    double cycles = fmin(exp2f(effect->values[VALUE_OCTAVES]) / effect->rate, HIGHEST_FREQUENCY);
    float gain = exp10f(effect->values[VALUE_DB] / 20), root = sqrtf(gain);
    const float rows[][CONTROLS] = {
        [EFFECT_PEAK] = {1, 1 / root, 1, gain - 1, 0},
        [EFFECT_LOWSHELF] = {1 / sqrtf(root), 1, 1, root - 1, gain - 1},
        [EFFECT_HIGHSHELF] = {sqrtf(root), 1, gain, root - gain, 1 - gain},
        [EFFECT_LOWPASS] = {1, 1, 0, 0, 1},
        [EFFECT_HIGHPASS] = {1, 1, 1, -1, -1},
        [EFFECT_BANDPASS] = {1, 1, 0, 1, 0},
    };
    memcpy(to, rows[effect->type], sizeof rows[0]);
    to[TANGENT] = (float)log2(to[TANGENT] * tan(M_PI * cycles));
    to[DAMPING] = log2f(to[DAMPING] / effect->values[VALUE_Q]);
}

static void set(Effect *effect, bool at_once)
{
    Filter *filter = (Filter *)effect;
    float wanted[CONTROLS];
    find_controls(effect, wanted);
    for (int i = 0; i < CONTROLS; i++) {
        float last = filter->controls[i].future;
        if (i <= DAMPING && !at_once)
            wanted[i] = CLAMP(wanted[i], last - OCTAVES_MAX, last + OCTAVES_MAX);
        spline_move(&filter->controls[i], wanted[i], at_once);
    }
}

static void tune(const Filter *filter, Tuning *tuning, Block block)
{
    Ramp ramps[CONTROLS];
    for (int i = 0; i < CONTROLS; i++)
        ramps[i] = spline_ramp(&filter->controls[i]);
    for (int at = 0; at < block.frames; at += LANES) {
        vfloat u = vprogress(block, at);
        vfloat tangent = vexp2(RAMP_AT(ramps[TANGENT], u));
        vfloat damping = vexp2(RAMP_AT(ramps[DAMPING], u));
        vfloat coupling = 2 * tangent / (1 + tangent * (tangent + damping));
        vstore(tuning->band_decay + at, coupling * (tangent + damping));
        vstore(tuning->coupling + at, coupling);
        vstore(tuning->low_gain + at, coupling * tangent);
        vstore(tuning->direct + at, RAMP_AT(ramps[DIRECT], u));
        vstore(tuning->band + at, RAMP_AT(ramps[BAND], u) * damping * 0.5F);
        vstore(tuning->low + at, RAMP_AT(ramps[LOW], u) * 0.5F);
    }
}

TEMPLATE void run_lanes(Filter *filter, const Tuning *tuning, float *const *channels, int first,
                        int frames, bool is_moving)
{
    // Spare lanes repeat the last channel, which does no harm.
    float *rows[LANES];
    for (int lane = 0; lane < LANES; lane++)
        rows[lane] = channels[MIN(first + lane, filter->effect.channels - 1)];
    vfloat band = vload(filter->band + first), low = vload(filter->low + first);
    for (int at = 0; at < frames; at += 4) {
        vfloat columns[4];
        vload_columns(columns, (const float *const *)rows, at);
        UNROLLED
        for (int k = 0; k < 4; k++) {
            int i = is_moving ? at + k : 0;
            vfloat old_band = band, old_low = low, error = columns[k] - low;
            low = (old_low + tuning->coupling[i] * old_band) + tuning->low_gain[i] * error;
            band = (old_band - tuning->band_decay[i] * old_band) + tuning->coupling[i] * error;
            columns[k] = tuning->direct[i] * columns[k] + tuning->band[i] * (old_band + band) +
                         tuning->low[i] * (old_low + low);
        }
        vstore_columns(rows, at, columns);
    }
    // A sample that is not finite must not silence the filter for good.
    vstore(filter->band + first, vfinite_or_zero(band));
    vstore(filter->low + first, vfinite_or_zero(low));
}

static void run(Effect *effect, float *const *channels, const Sidechain *sidechain, Block block)
{
    (void)sidechain;
    Filter *filter = (Filter *)effect;
    bool is_moving = false;
    for (int i = 0; i < CONTROLS; i++)
        is_moving |= !spline_is_steady(&filter->controls[i]);
    Tuning tuning;
    tune(filter, &tuning, is_moving ? block : (Block){0, LANES, block.segment});
    for (int first = 0; first < effect->channels; first += LANES) {
        if (is_moving)
            run_lanes(filter, &tuning, channels, first, block.frames, true);
        else
            run_lanes(filter, &tuning, channels, first, block.frames, false);
    }
}

// A cycle of its ringing.
static int tail(const Effect *effect)
{
    return (int)(effect->rate / exp2f(effect->values[VALUE_OCTAVES]));
}

static void hush(Effect *effect)
{
    memset(((Filter *)effect)->band, 0, 2 * padded(effect->channels) * sizeof(float));
}

static void take_tail(Effect *effect, Effect *from)
{
    memcpy(((Filter *)effect)->band, ((const Filter *)from)->band,
           2 * padded(effect->channels) * sizeof(float));
}

const EffectRow SIMD_TABLE(filter_row) = {
    EFFECT_BASICS(Filter),
    .take_tail = take_tail,
    .values = HAS(OCTAVES) | HAS(DB) | HAS(Q),
    .is_light = true,
};
