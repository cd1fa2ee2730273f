// The de-click. Every gain follows a quadratic B-spline with one control point a segment, so it
// has no step and no corner, never overshoots, and completes a jump in two segments.
//
// A new point has its full weight a segment and a half after the start of its segment. Whoever
// knows the future, as a fade does, looks that far ahead and is not delayed.
#pragma once

#include <stdbool.h>

typedef struct {
    float past, present, future;
} Spline;

static inline Spline spline_holding(float value)
{
    return (Spline){value, value, value};
}

// Begins the next segment.
static inline void spline_aim(Spline *spline, float point)
{
    *spline = (Spline){spline->present, spline->future, point};
}

// The same, or a jump to the point where nothing is sounding that a jump could click in.
static inline void spline_move(Spline *spline, float point, bool at_once)
{
    *spline = at_once ? spline_holding(point) : (Spline){spline->present, spline->future, point};
}

// The next point of a gain. A leap to far above 1 would click even so, and takes a segment more.
static inline float gain_step(float last, float wanted)
{
    float most = 4 * last + 4;
    return wanted < most ? wanted : most;
}

// Close to the product of the two, and as smooth as either.
static inline Spline spline_times(Spline a, Spline b)
{
    return (Spline){a.past * b.past, a.present * b.present, a.future * b.future};
}

static inline bool spline_is_steady(const Spline *spline)
{
    return spline->past == spline->present && spline->present == spline->future;
}

static inline bool spline_is_zero(const Spline *spline)
{
    return spline->future == 0 && spline_is_steady(spline);
}

static inline bool spline_is_one(const Spline *spline)
{
    return spline->future == 1 && spline_is_steady(spline);
}

// One segment of a spline, as a polynomial in `u`, which goes from 0 to 1 over the segment.
typedef struct {
    float start, slope, bend;
} Ramp;

static inline Ramp spline_ramp(const Spline *spline)
{
    float slope = spline->present - spline->past;
    return (Ramp){(spline->past + spline->present) / 2, slope,
                  (spline->future - spline->present - slope) / 2};
}

// For floats and vectors alike.
#define RAMP_AT(ramp, u) ((ramp).start + (u) * ((ramp).slope + (u) * (ramp).bend))

static inline float spline_at(const Spline *spline, float u)
{
    Ramp ramp = spline_ramp(spline);
    return RAMP_AT(ramp, u);
}
