// The output's safety limiter. It looks ahead, and gives all channels one gain, so that sounds
// keep their places. While nothing has been above the ceiling lately, it is a pure delay.
#pragma once

typedef struct Limiter Limiter;

// `ceiling` is linear. NULL without memory.
Limiter *limiter_new(int channels, int rate, float ceiling);
void limiter_free(Limiter *limiter);

// In frames: 1 ms at most.
int limiter_delay(const Limiter *limiter);

// Limits one block in place. A sample that is not finite becomes silence. Real-time.
void limiter_run(Limiter *limiter, float *const *channels, int frames);

// The gain of the latest frame.
float limiter_gain(const Limiter *limiter);
