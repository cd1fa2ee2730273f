// The fade of an effect that is switched in or out: a cubic B-spline with one point a segment.
//
// Effects follow each other, so their fades multiply, and so do the faint corners of a Spline's
// slope. This has none. It takes one segment more, and leaves about 30 dB less above 2 kHz.
#pragma once

#include "daemon/dsp/kernels/spline.h"

typedef struct {
    float oldest;
    Spline rest;
} Onset;

static inline void onset_move(Onset *onset, float point, bool at_once)
{
    onset->oldest = at_once ? point : onset->rest.past;
    spline_move(&onset->rest, point, at_once);
}

static inline bool onset_rests_at(const Onset *onset, float value)
{
    return onset->oldest == value && onset->rest.past == value && spline_is_steady(&onset->rest);
}

// `u` goes from 0 to 1 over the segment.
static inline float onset_at(const Onset *onset, float u)
{
    const Spline *rest = &onset->rest;
    float v = 1 - u;
    return (onset->oldest * v * v * v + rest->past * (4 + u * u * (3 * u - 6)) +
            rest->present * (4 + v * v * (3 * v - 6)) + rest->future * u * u * u) /
           6;
}
