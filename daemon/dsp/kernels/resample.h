// Playing a signal at another speed.
//
// Positions are in fixed point, so a voice's place after any number of blocks is exact.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "daemon/dsp/kernels/simd.h"

enum {
    POSITION_BITS = 24, // of fraction, in a position or a step
    RESAMPLE_SPEED_MAX = 8,
    RESAMPLE_REACH_MAX = 80, // no interpolator's `before` or `after` is more
};

// Where a block's outputs lie in the input.
typedef struct {
    uint32_t fraction; // the first one's position, below 1
    int32_t step;      // from the first to the second: the speed
    int32_t accel;     // what each further step adds
} Stride;

static inline int64_t stride_position(Stride stride, int64_t output)
{
    return stride.fraction + output * stride.step + output * (output - 1) / 2 * stride.accel;
}

typedef struct Interpolator Interpolator;
typedef void Interpolate(const Interpolator *interpolator, float *out, const float *in,
                         const Stride *stride, int frames, const float *upcoming);

// A way to resample, good up to some speed.
struct Interpolator {
    // The input frames that it reads before the first output's frame, and after the last one's.
    // They must all be finite.
    int before, after;

    int32_t fastest_step;
    Interpolate *run;
    const float *table; // a sinc's, which has before + 1 + after taps
};

// Interpolators for every speed. It does not change once made.
typedef struct Resampler Resampler;

// Windowed sinc, or else four-point Lagrange, which is several times cheaper but lets aliases
// through. NULL without memory.
Resampler *resampler_new(SimdLevel level, bool is_sinc);
void resampler_free(Resampler *resampler);

// The best interpolator for strides that have no step above `fastest_step`. Real-time.
const Interpolator *resampler_choose(const Resampler *resampler, int32_t fastest_step);

// Makes one block. `in` points at the frame in which the first output lies. `upcoming`, the `in`
// of a later call, is only prefetched, and may point anywhere.
static inline void interpolator_run(const Interpolator *interpolator, float *out, const float *in,
                                    Stride stride, int frames, const float *upcoming)
{
    interpolator->run(interpolator, out, in, &stride, frames, upcoming);
}

typedef struct {
    Interpolator slow_cubic, cubic; // the first is quicker, at the low speeds that it can serve
    Interpolate *sinc;
} ResampleKernels;

SIMD_DECLARE(ResampleKernels, resample_kernels);

static inline const ResampleKernels *resample_kernels(SimdLevel level)
{
    return SIMD_PICK(resample_kernels, level);
}
