#include "daemon/dsp/effects/trim.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"
#include "daemon/dsp/kernels/spline.h"

// A new delay is crossfaded to. Sliding there would bend the pitch of the whole mix.
typedef struct {
    float wanted_gain;
    int wanted_delay;
    Spline gain;
    int old_delay, delay;
    Spline crossfade;
    Spline intake; // 0 until a delay is first wanted; then the ring's contents begin with a fade
    float *ring;
} Line;

struct Trim {
    int channels, rate;
    unsigned mask, now; // of the rings
    float *rings;
    Line lines[];
};

Trim *trim_new(int channels, int rate)
{
    unsigned length = 1;
    while (length <= TRIM_DELAY_MAX * rate + BLOCK_MAX)
        length *= 2;
    Trim *trim = memory_resident(1, sizeof *trim + channels * sizeof(Line));
    float *rings = memory_resident(channels, length * sizeof *rings);
    if (!trim || !rings) {
        free(trim);
        free(rings);
        return NULL;
    }
    *trim = (Trim){.channels = channels, .rate = rate, .mask = length - 1, .rings = rings};
    for (int i = 0; i < channels; i++)
        trim->lines[i] = (Line){.wanted_gain = 1, .ring = rings + (size_t)i * length};
    trim_settle(trim);
    return trim;
}

void trim_free(Trim *trim)
{
    if (trim)
        free(trim->rings);
    free(trim);
}

void trim_set(Trim *trim, int channel, float gain, double delay)
{
    trim->lines[channel].wanted_gain = gain;
    trim->lines[channel].wanted_delay = lround(fmin(fmax(delay, 0), TRIM_DELAY_MAX) * trim->rate);
}

void trim_settle(Trim *trim)
{
    for (Line *line = trim->lines; line < trim->lines + trim->channels; line++) {
        line->gain = spline_holding(line->wanted_gain);
        line->old_delay = line->delay = line->wanted_delay;
        line->crossfade = spline_holding(1);
        line->intake = spline_holding(line->delay > 0);
    }
}

static void aim_line(Line *line)
{
    spline_aim(&line->gain, gain_step(line->gain.future, line->wanted_gain));
    spline_aim(&line->crossfade, 1);
    if (line->wanted_delay != line->delay && spline_is_steady(&line->crossfade)) {
        line->old_delay = line->delay;
        line->delay = line->wanted_delay;
        line->crossfade = (Spline){0, 0, 1};
    }
    spline_aim(&line->intake, line->delay > 0 ? 1 : line->intake.future);
}

// Blocks are whole quanta, so only what is read can straddle the ring's end.
static void delay_steadily(const Trim *trim, const Line *line, float *samples, int frames)
{
    for (int i = 0; i < frames; i += QUANTUM)
        memcpy(line->ring + ((trim->now + i) & trim->mask), samples + i, QUANTUM * sizeof(float));
    unsigned from = (trim->now - line->delay) & trim->mask, left = trim->mask + 1 - from;
    unsigned unbroken = left < (unsigned)frames ? left : (unsigned)frames;
    memcpy(samples, line->ring + from, unbroken * sizeof(float));
    memcpy(samples + unbroken, line->ring, (frames - unbroken) * sizeof(float));
}

static void delay_line(const Trim *trim, const Line *line, float *samples, Block block)
{
    if (spline_is_steady(&line->intake) && spline_is_steady(&line->crossfade)) {
        delay_steadily(trim, line, samples, block.frames);
        return;
    }
    float step = 1.0F / block.segment;
    for (int i = 0; i < block.frames; i++) {
        float u = (block.first + i) * step, input = samples[i];
        unsigned now = trim->now + i;
        line->ring[now & trim->mask] = input * spline_at(&line->intake, u);
        float from = line->old_delay ? line->ring[(now - line->old_delay) & trim->mask] : input;
        float to = line->delay ? line->ring[(now - line->delay) & trim->mask] : input;
        samples[i] = to + (from - to) * (1 - spline_at(&line->crossfade, u));
    }
}

static void scale_line(Spline gain, float *samples, Block block)
{
    float step = 1.0F / block.segment;
    for (int start = 0; start < block.frames; start += QUANTUM)
        for (int i = 0; i < QUANTUM; i++)
            samples[start + i] *= spline_at(&gain, (block.first + start + i) * step);
}

void trim_run(Trim *trim, float *const *channels, Block block)
{
    for (int i = 0; i < trim->channels; i++) {
        Line *line = &trim->lines[i];
        if (block.first == 0)
            aim_line(line);
        if (!spline_is_zero(&line->intake))
            delay_line(trim, line, channels[i], block);
        if (line->gain.future != 1 || !spline_is_steady(&line->gain))
            scale_line(line->gain, channels[i], block);
    }
    trim->now += block.frames;
}
