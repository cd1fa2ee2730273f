// The output's safety limiter. It looks ahead, and gives all channels one gain, so that sounds
// keep their places. While no true peak has been above the ceiling lately, it is a pure delay.
#pragma once

#include "daemon/dsp/kernels/simd.h"

typedef struct Limiter Limiter;

// `ceiling` is linear. NULL without memory.
Limiter *limiter_new(int channels, int rate, float ceiling, SimdLevel level);
void limiter_free(Limiter *limiter);

// In frames: 2 ms at most.
int limiter_delay(const Limiter *limiter);

// Limits one block in place. A sample that is not finite becomes silence. Real-time.
void limiter_run(Limiter *limiter, float *const *channels, int frames);

// The gain of the latest frame.
float limiter_gain(const Limiter *limiter);
