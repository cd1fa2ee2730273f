#include "daemon/dsp/effects/delay_line.h"

#include <glib.h>
#include <string.h>

#include "daemon/base/memory.h"

struct DelayLine {
    const MixKernels *kernels;
    int channels, longest;
    int length; // of each ring
    int now, pending;
    // Each channel's ring, and a block's room after it for a write that crosses its end.
    float rings[];
};

static size_t size_of(int channels, int length)
{
    return sizeof(DelayLine) + (size_t)channels * (length + BLOCK_MAX) * sizeof(float);
}

DelayLine *delay_line_new(int channels, int longest, SimdLevel level)
{
    int length = longest + BLOCK_MAX;
    DelayLine *line = memory_resident(1, size_of(channels, length));
    if (line)
        *line = (DelayLine){mix_kernels(level), channels, longest, length};
    return line;
}

void lag_aim(Lag *lag, int frames, bool at_once)
{
    spline_aim(&lag->old_share, 0);
    if (at_once)
        *lag = (Lag){.frames = frames};
    else if (frames != lag->frames && spline_is_zero(&lag->old_share))
        *lag = (Lag){frames, lag->frames, {1, 1, 0}};
}

static float *ring_of(DelayLine *line, int channel)
{
    return line->rings + (size_t)channel * (line->length + BLOCK_MAX);
}

static void write_ahead(DelayLine *line, int channel, const float *samples, Spline gain, int lag,
                        Block block)
{
    if (spline_is_zero(&gain) || line->kernels->peak(samples, block.frames) == 0)
        return;
    lag = MIN(lag, line->longest);
    int at = (line->now + lag) % line->length;
    float *ring = ring_of(line, channel), *to = ring + at, *beyond = ring + line->length;
    line->kernels->mix(&to, 1, &(MixRow){samples, &gain}, 1, block);
    for (int i = 0; i < at + block.frames - line->length; i++) {
        ring[i] += beyond[i];
        beyond[i] = 0;
    }
    line->pending = MAX(line->pending, lag + block.frames);
}

void delay_line_write(DelayLine *line, int channel, const float *samples, Spline gain,
                      const Lag *lag, Block block)
{
    Spline old = spline_times(gain, lag->old_share);
    Spline rest = {gain.past - old.past, gain.present - old.present, gain.future - old.future};
    write_ahead(line, channel, samples, old, lag->old_frames, block);
    write_ahead(line, channel, samples, rest, lag->frames, block);
}

static void erase(DelayLine *line, int channel, int frames)
{
    float *ring = ring_of(line, channel);
    int unbroken = MIN(frames, line->length - line->now);
    memset(ring + line->now, 0, unbroken * sizeof *ring);
    memset(ring, 0, (frames - unbroken) * sizeof *ring);
}

void delay_line_read(DelayLine *line, int channel, float *samples, int frames)
{
    const float *ring = ring_of(line, channel);
    int unbroken = MIN(frames, line->length - line->now);
    memcpy(samples, ring + line->now, unbroken * sizeof *ring);
    memcpy(samples + unbroken, ring, (frames - unbroken) * sizeof *ring);
    erase(line, channel, frames);
}

void delay_line_pass(DelayLine *line, int channel, float *samples, const Lag *lag, Block block)
{
    delay_line_write(line, channel, samples, spline_holding(1), lag, block);
    delay_line_read(line, channel, samples, block.frames);
}

void delay_line_advance(DelayLine *line, int frames)
{
    line->now = (line->now + frames) % line->length;
    line->pending = MAX(line->pending - frames, 0);
}

int delay_line_pending(const DelayLine *line)
{
    return line->pending;
}

void delay_line_hush(DelayLine *line)
{
    for (int channel = 0; channel < line->channels; channel++)
        erase(line, channel, line->pending);
    line->pending = 0;
}

void delay_line_copy(DelayLine *line, const DelayLine *from)
{
    memcpy(line, from, size_of(from->channels, from->length));
}
