// The transform under which convolution is a product. It takes `2 * length` frames to `length` real
// parts and then as many imaginary ones.
//
// It is the Fourier transform at the odd frequencies, so the second half of the frames is simply
// the imaginary part of the first, and no bin is special. What wraps round changes sign, which
// overlap-save throws away in any case. The bins are left in an order of their own. A general
// library must undo all that, and KISS FFT took as long as the rest of a convolution together.
#pragma once

#include "daemon/dsp/kernels/simd.h"

// The last stages work on *blocks* of this many values, in *squares* of as many blocks.
enum { TRANSFORM_BLOCK = 16, TRANSFORM_SQUARE = TRANSFORM_BLOCK * TRANSFORM_BLOCK };

// The factors for a length that is a power of two, and at least a square. For free(). NULL if there
// is not enough memory.
float *transform_roots(int length);

typedef struct {
    // In place. There and back multiplies by `length`.
    void (*forward)(const float *roots, float *values, int length);
    void (*back)(const float *roots, float *values, int length);
    // Adds the product of two spectra.
    void (*add_product)(float *sum, const float *a, const float *b, int length);
    // As fir_add().
    void (*add_filtered)(float *out, const float *in, const float *taps, int count, int frames);
} TransformKernels;

SIMD_DECLARE(TransformKernels, transform_kernels);
