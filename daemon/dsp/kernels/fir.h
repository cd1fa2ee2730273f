// A filter without feedback, with consecutive frames in the lanes. For *.simd.c files.
#pragma once

#include "daemon/dsp/kernels/vector.h"

TEMPLATE void fir_add_vectors(float *out, const float *in, const float *taps, int count,
                              int vectors)
{
    vfloat sums[8] = {0};
    for (int k = 0; k < count; k++) {
        UNROLLED
        for (int v = 0; v < 8; v++)
            if (v < vectors)
                sums[v] += vload(in + v * LANES - k) * taps[k];
    }
    UNROLLED
    for (int v = 0; v < 8; v++)
        if (v < vectors)
            vstore(out + v * LANES, vload(out + v * LANES) + sums[v]);
}

// Adds the sum of taps[k] * in[i - k] to out[i]. `frames` is a multiple of QUANTUM.
static inline void fir_add(float *out, const float *in, const float *taps, int count, int frames)
{
    int at = 0;
    for (; at + 8 * LANES <= frames; at += 8 * LANES)
        fir_add_vectors(out + at, in + at, taps, count, 8);
    for (; at < frames; at += QUANTUM)
        fir_add_vectors(out + at, in + at, taps, count, QUANTUM / LANES);
}
