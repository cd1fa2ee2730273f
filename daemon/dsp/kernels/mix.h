// Adding signals into outputs, each at its own de-clicked gain, and measuring them.
#pragma once

#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/simd.h"
#include "daemon/dsp/kernels/spline.h"

// The most rows in one call. An output is read and written once for them all.
enum { MIX_GROUP = 16 };

typedef struct {
    const float *samples;  // from the block's first frame, at any alignment
    const Spline *gains;   // one for each output
    const float *upcoming; // a block that is only prefetched, or NULL
} MixRow;

// Lengths are multiples of QUANTUM.
typedef struct {
    // Adds each row to each output, which starts at the block's first frame. A steady gain is
    // applied exactly, and a gain of zero costs next to nothing.
    void (*mix)(float *const *outputs, int output_count, const MixRow *rows, int row_count,
                Block block);
    void (*add)(float *to, const float *from, int frames);
    void (*scale)(float *samples, const Spline *gain, Block block);
    // Moves `to` that share of the way towards `from`.
    void (*blend)(float *to, const float *from, const Spline *share, Block block);
    float (*peak)(const float *samples, int frames);   // the largest magnitude
    float (*energy)(const float *samples, int frames); // the sum of squares
} MixKernels;

SIMD_DECLARE(MixKernels, mix_kernels);

static inline const MixKernels *mix_kernels(SimdLevel level)
{
    return SIMD_PICK(mix_kernels, level);
}
