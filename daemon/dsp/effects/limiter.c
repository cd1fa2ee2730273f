// Each frame needs some *cut* in gain. The deepest recent cut is held, then released, then smoothed
// over as many frames as the signal is delayed: so the gain is down by the time a peak comes out.
// Cuts are integers, which lets running sums return to exactly nothing.
#include "daemon/dsp/effects/limiter.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/vector.h"

enum {
    FULL_CUT = 1 << 30,
    DELAY_MAX = 192,
    AVERAGE_MAX = DELAY_MAX / 2 + 1,
    HOLD_SLOTS = 26, // of 1 ms: from peak to peak of 20 Hz, so the gain stands still on bass
};

static const double release_seconds = 0.08;

// The release heads this far past no cut at all, and so arrives, in about half a second.
static const double release_overshoot = 0.002 * FULL_CUT;

// The deepest cut in the slot being filled and in those before it.
typedef struct {
    int32_t slots[HOLD_SLOTS], filling, deepest;
    int oldest, slot_frames, filled_frames;
} Hold;

typedef struct {
    int32_t cuts[AVERAGE_MAX];
    int64_t sum;
    int oldest, length;
} Average;

struct Limiter {
    int channels, delay;
    float ceiling, gain;
    Hold hold;
    int32_t cut;
    double release; // the part of the way that it goes in a frame
    Average averages[2];
    float lines[][DELAY_MAX + BLOCK_MAX]; // for each channel: the delayed frames, then the block
};

Limiter *limiter_new(int channels, int rate, float ceiling)
{
    Limiter *limiter = memory_resident(1, sizeof *limiter + channels * sizeof limiter->lines[0]);
    if (!limiter)
        return NULL;
    int millisecond = rate / 1000;
    // Two thirds of a millisecond leaves the rest of one for a message to reach the engine in.
    int half_delay = MIN(millisecond * 2 / 3, DELAY_MAX) / 2;
    limiter->channels = channels;
    limiter->delay = 2 * half_delay;
    limiter->ceiling = ceiling;
    limiter->gain = 1;
    limiter->hold.slot_frames = millisecond;
    limiter->release = -expm1(-1 / (release_seconds * rate));
    limiter->averages[0].length = limiter->averages[1].length = half_delay + 1;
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

// Rounds towards the deeper cut.
static int32_t average_push(Average *average, int32_t cut)
{
    average->sum += cut - average->cuts[average->oldest];
    average->cuts[average->oldest] = cut;
    if (++average->oldest == average->length)
        average->oldest = 0;
    return (int32_t)((average->sum + average->length - 1) / average->length);
}

static float next_gain(Limiter *limiter, float peak)
{
    int32_t needed = 0;
    if (peak > limiter->ceiling)
        needed = FULL_CUT - (int32_t)((double)limiter->ceiling / peak * FULL_CUT);
    int32_t recovery = (int32_t)((limiter->cut + release_overshoot) * limiter->release);
    limiter->cut = deeper(hold_push(&limiter->hold, needed), limiter->cut - recovery);
    int32_t smooth = average_push(&limiter->averages[0], limiter->cut);
    smooth = average_push(&limiter->averages[1], smooth);
    return (float)(FULL_CUT - smooth) / FULL_CUT;
}

// Copies the block into the delay lines and notes each frame's peak. True if any is too high.
static bool take_in(Limiter *limiter, float *const *channels, int frames, float *peaks)
{
    vint is_over = {0};
    for (int i = 0; i < frames; i += LANES) {
        vfloat peak = {0};
        for (int c = 0; c < limiter->channels; c++) {
            vfloat in = vfinite_or_zero(vload(channels[c] + i));
            vstore(limiter->lines[c] + limiter->delay + i, in);
            peak = vmax(peak, vabs(in));
        }
        vstore(peaks + i, peak);
        is_over |= peak > limiter->ceiling;
    }
    return vany(is_over);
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
    bool is_over = take_in(limiter, channels, frames, peaks);
    for (int c = 0; c < limiter->channels; c++) {
        float *line = limiter->lines[c];
        memcpy(channels[c], line, frames * sizeof *line);
        memmove(line, line + frames, limiter->delay * sizeof *line);
    }
    if (!is_over && limiter->averages[1].sum == 0) {
        // The slots keep time, so that a later hold ends on the same frame at any block size.
        Hold *hold = &limiter->hold;
        hold->filled_frames = (hold->filled_frames + frames) % hold->slot_frames;
        return;
    }
    for (int i = 0; i < frames; i++)
        limiter->gain = gains[i] = next_gain(limiter, peaks[i]);
    for (int c = 0; c < limiter->channels; c++)
        apply_gains(channels[c], gains, frames, limiter->ceiling);
}
