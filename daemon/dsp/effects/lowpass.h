// A two-pole Butterworth low-pass whose cut-off may jump about without a click.
//
// It is a state-variable filter with trapezoidal integrators, which stays calm however fast it is
// tuned. Its one coefficient is the cotangent of the cut-off's half angle. That is 0 at half the
// sample rate, where the filter passes everything, so it glides into and out of bypass with no
// crossfade.
#pragma once

#include <stdbool.h>

#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/simd.h"
#include "daemon/dsp/kernels/spline.h"

enum { LOWPASS_LOWEST_HZ = 10, LOWPASS_OPEN_HZ = 20000 };

typedef struct {
    // The square root of the coefficient. On that scale a sweep lingers at low cut-offs, where the
    // filter is slow to follow.
    Spline darkness;
    float hz, aim;   // the latest request, and its darkness
    float slew;      // the most that the darkness moves in a segment; 0 until it first has to
    float band, low; // the integrators
    bool is_joining; // it was open until now, so the integrators know nothing of the signal
} Lowpass;

// Settles the filter at `hz`, with silence behind it.
void lowpass_reset(Lowpass *filter, float hz, int rate);

// Begins the next segment. A cut-off asked for during the one before is reached within 24 ms.
void lowpass_aim(Lowpass *filter, float hz, int rate);

// True if it does nothing in this segment, and is to be left out of run().
static inline bool lowpass_is_open(const Lowpass *filter)
{
    return spline_is_zero(&filter->darkness);
}

// The same filter's other output. No cut-off makes that pass everything, so it is faded in and out.
typedef struct {
    Lowpass core;
    Spline depth;
} Highpass;

enum { HIGHPASS_OFF_HZ = LOWPASS_LOWEST_HZ };

// These are as for the low-pass.
void highpass_reset(Highpass *filter, float hz, int rate);
void highpass_aim(Highpass *filter, float hz, int rate);

static inline bool highpass_is_off(const Highpass *filter)
{
    return spline_is_zero(&filter->depth);
}

typedef struct {
    // Filters `count` rows, one in each lane: a vector's worth costs the same as one. A row's
    // `in` may be its `out`.
    void (*run)(Lowpass *const *filters, const float *const *in, float *const *out, int count,
                Block block);
    void (*run_highpass)(Highpass *const *filters, const float *const *in, float *const *out,
                         int count, Block block);
} LowpassKernels;

SIMD_DECLARE(LowpassKernels, lowpass_kernels);

static inline const LowpassKernels *lowpass_kernels(SimdLevel level)
{
    return SIMD_PICK(lowpass_kernels, level);
}
