// Finding, among very many emitters, the few that are near enough to be heard.
#pragma once

#include <stdint.h>

#include "daemon/dsp/kernels/simd.h"

typedef struct {
    // Lists, in order, the indices of the points that are less than their `reach` from the
    // listener, and returns how many. A negative reach is never met, and an infinite one always.
    // `count` is a multiple of 16, and `found` has room for as many.
    int (*within_reach)(const float *x, const float *y, const float *z, const float *reach,
                        int count, const float listener[3], uint32_t *found);
} CullKernels;

SIMD_DECLARE(CullKernels, cull_kernels);

static inline const CullKernels *cull_kernels(SimdLevel level)
{
    return SIMD_PICK(cull_kernels, level);
}
