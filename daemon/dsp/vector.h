// The vector types of *.simd.c files, and every intrinsic and compiler difference that they need.
#pragma once

#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif

typedef float vfloat __attribute__((vector_size(LANES * 4)));
typedef int32_t vint __attribute__((vector_size(LANES * 4)));
typedef uint32_t vuint __attribute__((vector_size(LANES * 4)));

static inline vfloat vload(const float *from)
{
    vfloat v;
    memcpy(&v, from, sizeof v);
    return v;
}

static inline void vstore(float *to, vfloat v)
{
    memcpy(to, &v, sizeof v);
}

static inline vfloat vsplat(float value)
{
    return value - (vfloat){0};
}

// 0, 1, 2, ...
static inline vfloat viota(void)
{
    static const float counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vload(counting);
}
