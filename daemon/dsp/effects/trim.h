// The last stage before the outputs: a gain and a delay for each speaker, to line a rig up. A
// channel that has only ever had a gain of 1 and no delay is not touched.
#pragma once

#include "daemon/dsp/kernels/block.h"

#define TRIM_DELAY_MAX 0.5 // seconds

typedef struct Trim Trim;

// NULL if there is not enough memory. All but these two are real-time.
Trim *trim_new(int channels, int rate);
void trim_free(Trim *trim);

// The gain is linear, and the delay is in seconds, rounded to a frame. Both move without a click,
// from the next segment on.
void trim_set(Trim *trim, int channel, float gain, double delay);

// Jumps to what has been set. For use before the first block.
void trim_settle(Trim *trim);

// In place. Each pointer is to the block's first frame.
void trim_run(Trim *trim, float *const *channels, Block block);
