// A delay's memory, which is written ahead and read at the present. So any number of signals can
// enter one line, each with a lag of its own, and what has been read is gone.
//
// All but delay_line_new() is real-time.
#pragma once

#include "daemon/dsp/kernels/mix.h"

typedef struct DelayLine DelayLine;

// How late one signal is made. A new lag is crossfaded to, since sliding there would bend
// the pitch. It begins as zeros, which is no lag.
typedef struct {
    int frames, old_frames;
    Spline old_share;
} Lag;

// For lags up to `longest`. It is one block of memory, for free(). NULL if there is not enough.
DelayLine *delay_line_new(int channels, int longest, SimdLevel level);

// Begins a segment.
void lag_aim(Lag *lag, int frames, bool at_once);

void delay_line_write(DelayLine *line, int channel, const float *samples, Spline gain,
                      const Lag *lag, Block block);

// Overwrites `samples` with what is due, which includes what was just written with no lag.
void delay_line_read(DelayLine *line, int channel, float *samples, int frames);

// Writes `samples`, and then reads into them.
void delay_line_pass(DelayLine *line, int channel, float *samples, const Lag *lag, Block block);

// Follows the reading and writing of every channel.
void delay_line_advance(DelayLine *line, int frames);

// The frames until all the sound that has been written is out.
int delay_line_pending(const DelayLine *line);

void delay_line_hush(DelayLine *line);
// Makes it hold what another of the same size does.
void delay_line_copy(DelayLine *line, const DelayLine *from);
