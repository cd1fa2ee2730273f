#include "daemon/dsp/effects/delay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/dsp/effects/delay_line.h"

// Unlike a DelayLine, it is read behind the present. Echoes then never pile up as its time changes.
typedef struct {
    Effect effect;
    float *rings; // each channel's
    int length, now;
    int filled; // the frames before `now` that it has not forgotten
    Lag lag;
    Spline feedback;
} Delay;

static bool make(Effect *effect, const EffectPlan *plan, GError **error)
{
    Delay *delay = (Delay *)effect;
    delay->length = DELAY_SECONDS_MAX * plan->rate;
    delay->rings = effect_allocate(plan->channels, delay->length * sizeof(float), error);
    return delay->rings;
}

static void clear(Effect *effect)
{
    free(((Delay *)effect)->rings);
}

static void set(Effect *effect, bool at_once)
{
    Delay *delay = (Delay *)effect;
    int frames = (int)lround((double)effect->values[VALUE_TIME] * effect->rate);
    lag_aim(&delay->lag, CLAMP(frames, QUANTUM, delay->length), at_once);
    spline_move(&delay->feedback, effect->values[VALUE_FEEDBACK], at_once);
}

static void read_behind(const Delay *delay, const float *ring, int lag, float *to, int frames)
{
    int from = (delay->now - lag + delay->length) % delay->length;
    int unbroken = MIN(frames, delay->length - from);
    memcpy(to, ring + from, unbroken * sizeof *to);
    memcpy(to + unbroken, ring, (frames - unbroken) * sizeof *to);
    memset(to, 0, CLAMP(lag - delay->filled, 0, frames) * sizeof *to);
}

// No longer than the lag, so that its echoes have all been written.
static void run_part(const Delay *delay, float *ring, float *samples, Block part)
{
    const MixKernels *kernels = delay->effect.kernels;
    float fed[BLOCK_MAX], old[BLOCK_MAX], *to = fed;
    // One NaN or infinity would go round for ever.
    for (int i = 0; i < part.frames; i++)
        fed[i] = fabsf(samples[i]) < 1e9F ? samples[i] : 0;
    read_behind(delay, ring, delay->lag.frames, samples, part.frames);
    if (!spline_is_zero(&delay->lag.old_share)) {
        read_behind(delay, ring, delay->lag.old_frames, old, part.frames);
        kernels->blend(samples, old, &delay->lag.old_share, part);
    }
    kernels->mix(&to, 1, &(MixRow){samples, &delay->feedback}, 1, part);
    int unbroken = MIN(part.frames, delay->length - delay->now);
    memcpy(ring + delay->now, fed, unbroken * sizeof *fed);
    memcpy(ring, fed + unbroken, (part.frames - unbroken) * sizeof *fed);
}

static void run(Effect *effect, float *const *channels, const Sidechain *sidechain, Block block)
{
    (void)sidechain;
    Delay *delay = (Delay *)effect;
    const Lag *lag = &delay->lag;
    int shortest =
        spline_is_zero(&lag->old_share) ? lag->frames : MIN(lag->frames, lag->old_frames);
    for (int at = 0, frames; at < block.frames; at += frames) {
        frames = MIN(shortest / QUANTUM * QUANTUM, block.frames - at);
        for (int channel = 0; channel < effect->channels; channel++)
            run_part(delay, delay->rings + (size_t)channel * delay->length, channels[channel] + at,
                     (Block){block.first + at, frames, block.segment});
        delay->now = (delay->now + frames) % delay->length;
        delay->filled = MIN(delay->filled + frames, delay->length);
    }
}

static int tail(const Effect *effect)
{
    return ((const Delay *)effect)->lag.frames;
}

static void hush(Effect *effect)
{
    ((Delay *)effect)->filled = 0;
}

const EffectRow delay_row = {sizeof(Delay), make, clear, set, run, tail, hush};
