#include "daemon/dsp/effects/delay.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/base/smoothstep.h"
#include "daemon/dsp/effects/delay_line.h"

enum { DELAY_SECONDS_MAX = 10 };
enum { PAGE = 4096, EDGE = PAGE / 2 }; // frames

// Unlike a DelayLine, it is read behind the present. Echoes then never pile up as its time changes.
//
// Its ring is made of pages, each with PAGE frames of every channel, so it grows and changes hands
// with no copying.
typedef struct {
    Effect effect;
    float **stock; // the pages that it owns; the first `pages` are in use, in the ring's order
    atomic_int stocked;
    float **ring; // the same, but where it still reads a page that its heir has taken
    int pages, now;
    int filled; // the frames before `now` that it has not forgotten
    Lag lag;
    Spline feedback;
    Splice *splices; // of what each channel is fed, since an heir may have another time or feedback
} Delay;

// With room for twice the time, so that a glide finds the past that it needs.
static int pages_for(const Effect *effect, float seconds)
{
    int frames = (int)ceil(fmin(2.0 * seconds, DELAY_SECONDS_MAX) * effect->rate);
    return (frames + EDGE + PAGE - 1) / PAGE + 1;
}

// The frames that it remembers. The rest of the page being written is lost when the ring grows.
static int capacity(const Delay *delay)
{
    return (delay->pages - 1) * PAGE;
}

static bool lacks(const Effect *effect, const float *highest)
{
    return ((const Delay *)effect)->stocked < pages_for(effect, highest[VALUE_TIME]);
}

static bool reserve(Effect *effect, const float *highest, GError **error)
{
    Delay *delay = (Delay *)effect;
    for (; lacks(effect, highest); delay->stocked++) {
        float *page = effect_allocate(effect->channels, PAGE * sizeof(float), error);
        if (!page)
            return false;
        delay->stock[delay->stocked] = page;
    }
    return true;
}

// Where a channel's frame lies, that far behind the present. `*frames` is cut to the page's end.
static float *find(const Delay *delay, int channel, int behind, int *frames)
{
    int length = delay->pages * PAGE, at = (delay->now - behind + length) % length;
    *frames = MIN(*frames, PAGE - at % PAGE);
    return delay->ring[at / PAGE] + channel * PAGE + at % PAGE;
}

// A longer time may reach back beyond what it remembers, and must not meet a step there.
static void fade_oldest(const Delay *delay)
{
    for (int channel = 0; channel < delay->effect.channels; channel++) {
        for (int at = 0, frames; (frames = EDGE - at); at += frames) {
            float *samples = find(delay, channel, delay->filled - at, &frames);
            for (int i = 0; i < frames; i++)
                samples[i] *= smoothstep((float)(at + i) / EDGE);
        }
    }
}

// It takes no more than its time needs now, so that when the pages were made cannot be heard.
static void grow(Delay *delay)
{
    int needed = pages_for(&delay->effect, delay->effect.values[VALUE_TIME]);
    int added = MIN(needed, delay->stocked) - delay->pages;
    if (added <= 0)
        return;
    if (delay->filled == capacity(delay))
        fade_oldest(delay);
    int place = MIN(delay->now / PAGE + 1, delay->pages);
    memmove(delay->ring + place + added, delay->ring + place,
            (delay->pages - place) * sizeof(float *));
    memcpy(delay->ring + place, delay->stock + delay->pages, added * sizeof(float *));
    delay->pages += added;
    memcpy(delay->stock, delay->ring, delay->pages * sizeof(float *));
}

static bool make(Effect *effect, const EffectPlan *plan, GError **error)
{
    Delay *delay = (Delay *)effect;
    int most = pages_for(effect, DELAY_SECONDS_MAX);
    delay->stock = effect_allocate(2, most * sizeof(float *), error);
    delay->splices = effect_allocate(effect->channels, sizeof(Splice), error);
    if (!delay->stock || !delay->splices || !reserve(effect, plan->values, error))
        return false;
    delay->ring = delay->stock + most;
    grow(delay);
    return true;
}

static void clear(Effect *effect)
{
    Delay *delay = (Delay *)effect;
    for (int i = 0; i < delay->stocked; i++)
        free(delay->stock[i]);
    free(delay->stock);
    free(delay->splices);
}

// A time for which there is no room yet waits for it.
static int follow_time(Delay *delay, bool at_once)
{
    grow(delay);
    int frames = (int)lround((double)delay->effect.values[VALUE_TIME] * delay->effect.rate);
    if (frames > capacity(delay) - EDGE)
        return at_once ? capacity(delay) - EDGE : delay->lag.frames;
    return MAX(frames, QUANTUM);
}

// Once it has an heir it keeps its time, since that may be writing over the rest of its past.
static void set(Effect *effect, bool at_once)
{
    Delay *delay = (Delay *)effect;
    lag_aim(&delay->lag, effect->heir ? delay->lag.frames : follow_time(delay, at_once), at_once);
    spline_move(&delay->feedback, effect->values[VALUE_FEEDBACK], at_once);
}

static void read_behind(const Delay *delay, int channel, int lag, float *to, int count)
{
    for (int at = 0, frames; (frames = count - at); at += frames) {
        const float *from = find(delay, channel, lag - at, &frames);
        memcpy(to + at, from, frames * sizeof *to);
    }
    memset(to, 0, CLAMP(lag - delay->filled, 0, count) * sizeof *to);
}

// No longer than the lag, so that its echoes have all been written.
static void run_part(const Delay *delay, int channel, float *samples, Block part)
{
    const MixKernels *kernels = delay->effect.kernels;
    float fed[BLOCK_MAX], old[BLOCK_MAX], *to = fed;
    // One NaN or infinity would go round for ever.
    for (int i = 0; i < part.frames; i++)
        fed[i] = fabsf(samples[i]) < 1e9F ? samples[i] : 0;
    read_behind(delay, channel, delay->lag.frames, samples, part.frames);
    if (!spline_is_zero(&delay->lag.old_share)) {
        read_behind(delay, channel, delay->lag.old_frames, old, part.frames);
        kernels->blend(samples, old, &delay->lag.old_share, part);
    }
    kernels->mix(&to, 1, &(MixRow){samples, &delay->feedback}, 1, part);
    splice_run(&delay->splices[channel], fed, part.frames);
    for (int at = 0, frames; (frames = part.frames - at); at += frames) {
        float *page = find(delay, channel, -at, &frames);
        memcpy(page, fed + at, frames * sizeof *fed);
    }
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
        int last_page = (delay->now + frames - 1) / PAGE % delay->pages;
        delay->ring[last_page] = delay->stock[last_page];
        for (int channel = 0; channel < effect->channels; channel++)
            run_part(delay, channel, channels[channel] + at,
                     (Block){block.first + at, frames, block.segment});
        delay->now = (delay->now + frames) % (delay->pages * PAGE);
        delay->filled = MIN(delay->filled + frames, capacity(delay));
    }
}

static int tail(const Effect *effect)
{
    return ((const Delay *)effect)->lag.frames;
}

static int64_t ring_frames(const Effect *effect)
{
    float feedback = effect->values[VALUE_FEEDBACK];
    return (int64_t)((float)tail(effect) * (feedback > 0 ? 1 - 3 / log10f(feedback) : 1));
}

static void hush(Effect *effect)
{
    ((Delay *)effect)->filled = 0;
}

// The two swap the pages that are complete. They are copied only if the new ring is too short for
// the old time, since it would then be written over while `from` still reads it.
static void take_tail(Effect *effect, Effect *other)
{
    Delay *delay = (Delay *)effect, *from = (Delay *)other;
    int fading_lag = spline_is_zero(&from->lag.old_share) ? 0 : from->lag.old_frames;
    bool may_swap = MAX(from->lag.frames, fading_lag) <= capacity(delay) - EDGE;
    delay->now = from->now % PAGE;
    delay->filled = MIN(from->filled, capacity(delay));
    for (int age = 0; (age - 1) * PAGE + delay->now < delay->filled; age++) {
        int own = (delay->pages - age) % delay->pages;
        int old = (from->now / PAGE + from->pages - age) % from->pages;
        if (age > 0 && may_swap) {
            from->stock[old] = delay->stock[own];
            delay->stock[own] = delay->ring[own] = from->ring[old];
        } else {
            memcpy(delay->ring[own], from->ring[old], sizeof(float) * PAGE * effect->channels);
        }
    }
    if (delay->filled == capacity(from) && delay->filled < capacity(delay))
        fade_oldest(delay);
    for (int channel = 0; channel < effect->channels; channel++)
        splice_begin(&delay->splices[channel], &from->splices[channel]);
}

const EffectRow delay_row = {
    EFFECT_BASICS(Delay), .take_tail = take_tail, .ring_frames = ring_frames,
    .lacks = lacks,       .reserve = reserve,     .values = HAS(TIME) | HAS(FEEDBACK),
    .has_echoes = true,
};
