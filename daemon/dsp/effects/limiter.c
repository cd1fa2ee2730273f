// Each frame's true peak needs some *cut* in gain. The deepest recent cut is held, then released,
// then smoothed over as many frames as the signal is delayed: so the gain is down by the time a
// peak comes out. Cuts are integers, which lets running sums return to exactly nothing.
#include "daemon/dsp/effects/limiter.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/dsp/effects/true_peak.h"
#include "daemon/dsp/kernels/mix.h"
#include "daemon/dsp/kernels/sinc.h"
#include "daemon/dsp/kernels/vector.h"

enum {
    FULL_CUT = 1 << 30,
    AVERAGE_MAX = 97,
    DETECTED_PAST = 2 * TRUE_PEAK_REACH_MAX + QUANTUM, // what the detector reads before a block
    PAST = 2 * TRUE_PEAK_REACH_MAX + 2 * (AVERAGE_MAX - 1), // the longest delay
    HOLD_SLOTS = 26, // of 1 ms: from peak to peak of 20 Hz, so the gain stands still on bass
};

// The detector reads a little high at some frequencies, which must not set the limiter off.
static const float detector_error = 1.005F;
static const double detector_rejection_db = 70;

// Meters guess at what came before a file's first frame, and some mirror what follows it. So a peak
// there that needs limiting gets 1 dB more.
static const float opening_margin = 1.12F;

static const double release_seconds = 0.08;

// The release heads this far past no cut at all, and so arrives, in about half a second.
static const double release_overshoot = 0.002 * FULL_CUT;

// The deepest cut in the slot being filled and in those before it.
typedef struct {
    int32_t slots[HOLD_SLOTS], filling, deepest;
    int oldest, slot_frames, filled_frames;
} Hold;

typedef struct {
    int64_t terms[AVERAGE_MAX], sum;
} Sum;

struct Limiter {
    int channels, delay;
    float ceiling, gain;
    const MixKernels *mix;
    const TruePeakKernels *kernels;
    TruePeak detector;
    Hold hold;
    int32_t cut;
    double release; // the part of the way that it goes in a frame
    Sum sums[2];    // of the latest `length` cuts, and of as many of those sums
    int oldest, length;
    int opening; // the frames left for which the detector reaches back before the first
    float lines[][PAST + BLOCK_MAX]; // for each channel
};

static void design_detector(TruePeak *detector, int reach)
{
    detector->reach = reach;
    for (int phase = 1; phase < TRUE_PEAK_PHASES; phase++) {
        double weights[2 * TRUE_PEAK_REACH_MAX], rise = 0;
        sinc_design(weights, 2 * reach, 0.5, (double)phase / TRUE_PEAK_PHASES,
                    detector_rejection_db);
        for (int tap = 0; tap < 2 * reach; tap++) {
            detector->taps[phase - 1][2 * reach - 1 - tap] = (float)weights[tap];
            rise += fabs(weights[tap]);
        }
        // A crest adds a few hundredths to its highest point.
        detector->greatest_rise = fmaxf(detector->greatest_rise, (float)(1.1 * rise));
    }
}

Limiter *limiter_new(int channels, int rate, float ceiling, SimdLevel level)
{
    Limiter *limiter = memory_resident(1, sizeof *limiter + channels * sizeof limiter->lines[0]);
    if (!limiter)
        return NULL;
    int millisecond = rate / 1000, reach = MIN(millisecond / 2, TRUE_PEAK_REACH_MAX);
    design_detector(&limiter->detector, reach);
    limiter->length = MIN(millisecond / 2 + 1, AVERAGE_MAX);
    // The gain is all the way down for every sample that makes up a peak, a reach before it.
    limiter->delay = 2 * reach + 2 * (limiter->length - 1);
    limiter->opening = 2 * reach;
    limiter->channels = channels;
    limiter->ceiling = ceiling;
    limiter->gain = 1;
    limiter->mix = mix_kernels(level);
    limiter->kernels = SIMD_PICK(true_peak_kernels, level);
    limiter->hold.slot_frames = millisecond;
    limiter->release = -expm1(-1 / (release_seconds * rate));
    return limiter;
}

void limiter_free(Limiter *limiter)
{
    free(limiter);
}

int limiter_delay(const Limiter *limiter)
{
    return limiter->delay;
}

float limiter_gain(const Limiter *limiter)
{
    return limiter->gain;
}

static int32_t deeper(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static void hold_next_slot(Hold *hold)
{
    hold->slots[hold->oldest] = hold->filling;
    hold->oldest = (hold->oldest + 1) % HOLD_SLOTS;
    hold->filling = hold->filled_frames = hold->deepest = 0;
    for (int i = 0; i < HOLD_SLOTS; i++)
        hold->deepest = deeper(hold->deepest, hold->slots[i]);
}

static int32_t hold_push(Hold *hold, int32_t cut)
{
    hold->filling = deeper(hold->filling, cut);
    hold->deepest = deeper(hold->deepest, cut);
    if (++hold->filled_frames == hold->slot_frames)
        hold_next_slot(hold);
    return hold->deepest;
}

static int64_t sum_push(Sum *sum, int oldest, int64_t term)
{
    sum->sum += term - sum->terms[oldest];
    sum->terms[oldest] = term;
    return sum->sum;
}

static void find_gains(Limiter *limiter, const float *peaks, float *gains, int frames)
{
    int32_t needed[BLOCK_MAX], cut = limiter->cut;
    for (int i = 0; i < frames; i += LANES) {
        vfloat gain = limiter->ceiling / vmax(vload(peaks + i), vsplat(limiter->ceiling));
        vint cuts = FULL_CUT - __builtin_convertvector(gain * FULL_CUT, vint);
        memcpy(needed + i, &cuts, sizeof cuts);
    }
    int oldest = limiter->oldest, length = limiter->length;
    int64_t whole = (int64_t)FULL_CUT * length * length;
    double scale = 1 / (double)whole;
    float last = limiter->gain;
    for (int i = 0; i < frames; i++) {
        int32_t held = hold_push(&limiter->hold, needed[i]);
        if (held >= cut)
            cut = held;
        else
            cut = deeper(held, cut - (int32_t)((cut + release_overshoot) * limiter->release));
        int64_t sum = sum_push(&limiter->sums[1], oldest, sum_push(&limiter->sums[0], oldest, cut));
        oldest = oldest + 1 < length ? oldest + 1 : 0;
        gains[i] = last = (float)((double)(whole - sum) * scale);
    }
    limiter->cut = cut;
    limiter->oldest = oldest;
    limiter->gain = last;
}

// Takes a channel's block into its line. The peaks lie a reach behind the block. False if it is so
// far below the ceiling that there is no need to look for them.
static bool take_in(const Limiter *limiter, float *line, const float *samples, int frames,
                    float *peaks)
{
    for (int i = 0; i < frames; i += LANES)
        vstore(line + PAST + i, vfinite_or_zero(vload(samples + i)));
    float highest = limiter->mix->peak(line + PAST - DETECTED_PAST, DETECTED_PAST + frames);
    if (highest * limiter->detector.greatest_rise <= limiter->ceiling)
        return false;
    const float *behind = line + PAST - limiter->detector.reach;
    float true_peaks[BLOCK_MAX];
    limiter->kernels->find(&limiter->detector, true_peaks, behind, frames);
    for (int i = 0; i < frames; i += LANES) {
        vfloat peak = vmax(vload(true_peaks + i) * (1 / detector_error), vabs(vload(behind + i)));
        vstore(peaks + i, vmax(peak, vload(peaks + i)));
    }
    return true;
}

// The clamp only catches the last bit of rounding.
static void apply_gains(float *samples, const float *gains, int frames, float ceiling)
{
    vfloat lowest = vsplat(-ceiling);
    for (int i = 0; i < frames; i += LANES) {
        vfloat limited = vload(samples + i) * vload(gains + i);
        vstore(samples + i, -vmax(-vmax(limited, lowest), lowest));
    }
}

void limiter_run(Limiter *limiter, float *const *channels, int frames)
{
    float peaks[BLOCK_MAX], gains[BLOCK_MAX];
    memset(peaks, 0, frames * sizeof(float));
    bool is_near = false;
    int kept = MAX(limiter->delay, DETECTED_PAST);
    for (int c = 0; c < limiter->channels; c++) {
        float *line = limiter->lines[c];
        is_near |= take_in(limiter, line, channels[c], frames, peaks);
        memcpy(channels[c], line + PAST - limiter->delay, frames * sizeof *line);
        memmove(line + PAST - kept, line + PAST - kept + frames, kept * sizeof *line);
    }
    for (int i = 0; i < frames && limiter->opening; i++, limiter->opening--)
        peaks[i] *= peaks[i] > limiter->ceiling ? opening_margin : 1;
    bool is_over = is_near && limiter->mix->peak(peaks, frames) > limiter->ceiling;
    if (!is_over && limiter->sums[1].sum == 0) {
        // The slots keep time, so that a later hold ends on the same frame at any block size.
        Hold *hold = &limiter->hold;
        hold->filled_frames = (hold->filled_frames + frames) % hold->slot_frames;
        return;
    }
    find_gains(limiter, peaks, gains, frames);
    for (int c = 0; c < limiter->channels; c++)
        apply_gains(channels[c], gains, frames, limiter->ceiling);
}
