// The vector types of *.simd.c files, and every intrinsic and compiler difference that they need.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "daemon/dsp/kernels/block.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif

// A kernel is specialised by calling a TEMPLATE with constants. Its UNROLLED loops then leave
// their small arrays in registers.
#define TEMPLATE static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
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

// For a value with several uses, which gcc would otherwise load again for each.
static inline vfloat vload_once(const float *from)
{
    vfloat v = vload(from);
#ifdef __x86_64__
    __asm__("" : "+v"(v));
#endif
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

// How far through the segment each lane is, at frame `at` of the block.
static inline vfloat vprogress(Block block, int at)
{
    return (viota() + (float)(block.first + at)) * (1.0F / block.segment);
}

static inline vfloat vfrom_int(vint v)
{
    return __builtin_convertvector(v, vfloat);
}

static inline vfloat vabs(vfloat v)
{
    return (vfloat)((vint)v & INT32_MAX);
}

static inline vfloat vfinite_or_zero(vfloat v)
{
    return (vfloat)((vint)v & (vabs(v) < __builtin_inff()));
}

static inline vfloat vselect(vint truths, vfloat if_true, vfloat if_false)
{
    return (vfloat)((truths & (vint)if_true) | (~truths & (vint)if_false));
}

// `b` where either is not a number.
static inline vfloat vmax(vfloat a, vfloat b)
{
#if LANES == 16
    return _mm512_max_ps(a, b);
#elif LANES == 8
    return _mm256_max_ps(a, b);
#elif defined(__x86_64__)
    return _mm_max_ps(a, b);
#else
    return vselect(a > b, a, b);
#endif
}

static inline vfloat vmin(vfloat a, vfloat b)
{
    return -vmax(-a, -b);
}

// Within 3 parts in ten million, for powers from -126 to 126. A whole power is exact.
static inline vfloat vexp2(vfloat power)
{
    vint whole = __builtin_convertvector(power + 127.5F, vint);
    vfloat x = (power - vfrom_int(whole - 127)) * 0.69314718F, sum = vsplat(1);
    UNROLLED
    for (int term = 6; term > 0; term--)
        sum = 1 + sum * (x * (1.0F / (float)term));
    return sum * (vfloat)(whole << 23);
}

// Within 0.00002, by the series of 2 atanh((m - 1) / (m + 1)) for the mantissa. 0 gives -127.
static inline vfloat vlog2(vfloat positive)
{
    vfloat mantissa = (vfloat)(((vint)positive & 0x7fffff) | 0x3f800000);
    vfloat x = (mantissa - 1) / (mantissa + 1), square = x * x;
    vfloat series = x * (1 + square * (1.0F / 3 + square * (0.2F + square * (1.0F / 7))));
    return vfrom_int(((vint)positive >> 23) - 127) + series * 2.8853901F;
}

// One bit for each lane of a comparison's result.
static inline unsigned vbits(vint truths)
{
#if LANES == 16
    return _mm512_movepi32_mask((__m512i)truths);
#elif LANES == 8
    return _mm256_movemask_ps((vfloat)truths);
#elif defined(__x86_64__)
    return _mm_movemask_ps((vfloat)truths);
#else
    vint bits = truths & (vint){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

static inline bool vany(vint truths)
{
    return vbits(truths) != 0;
}

// Lane i is window[index[i]], for a window of two vectors. Only AVX-512 has this in one step.
enum { VLOOKUP_IS_FAST = LANES == 16 };

static inline vfloat vlookup(const float *window, vuint index)
{
#if LANES == 16
    return _mm512_permutex2var_ps(vload(window), (__m512i)index, vload(window + LANES));
#else
    vfloat found = {0};
    for (int lane = 0; lane < LANES; lane++)
        found[lane] = window[index[lane]];
    return found;
#endif
}

enum { LINE_FLOATS = 16 };

// Starts to fetch the cache line at base[offset], which need not exist. Any function that only
// prefetches must be a TEMPLATE: gcc finds that it has no effect, and drops the calls to it.
TEMPLATE void prefetch(const float *base, intptr_t offset)
{
    __builtin_prefetch((const void *)((uintptr_t)base + offset * sizeof(float)));
}

// A vector is also a row of *quads* of four lanes. Shuffles are cheapest within quads.
enum { QUADS = LANES / 4 };

// Shuffles each quad alike: 0 to 3 are its lanes in `a`, and 4 to 7 its lanes in `b`.
#define QUAD_LANE(quad, i) (4 * (quad) + (i) % 4 + (i) / 4 * LANES)
#define QUAD(quad, i, j, k, l) \
    QUAD_LANE(quad, i), QUAD_LANE(quad, j), QUAD_LANE(quad, k), QUAD_LANE(quad, l)
#if LANES == 16
#define EACH_QUAD(...) \
    QUAD(0, __VA_ARGS__), QUAD(1, __VA_ARGS__), QUAD(2, __VA_ARGS__), QUAD(3, __VA_ARGS__)
#elif LANES == 8
#define EACH_QUAD(...) QUAD(0, __VA_ARGS__), QUAD(1, __VA_ARGS__)
#else
#define EACH_QUAD(...) QUAD(0, __VA_ARGS__)
#endif
#define SHUFFLE_QUADS(a, b, ...) __builtin_shufflevector(a, b, EACH_QUAD(__VA_ARGS__))

// Quad q comes from rows[4 * q] + at.
TEMPLATE vfloat vload_quads(const float *const *rows, int at)
{
#if LANES == 16
    __m512 v = _mm512_castps128_ps512(_mm_loadu_ps(rows[0] + at));
    v = _mm512_insertf32x4(v, _mm_loadu_ps(rows[4] + at), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps(rows[8] + at), 2);
    return _mm512_insertf32x4(v, _mm_loadu_ps(rows[12] + at), 3);
#elif LANES == 8
    return _mm256_loadu2_m128(rows[4] + at, rows[0] + at);
#else
    return vload(rows[0] + at);
#endif
}

TEMPLATE void vstore_quads(float *const *rows, int at, vfloat v)
{
#if LANES == 16
    _mm_storeu_ps(rows[0] + at, _mm512_castps512_ps128(v));
    _mm_storeu_ps(rows[4] + at, _mm512_extractf32x4_ps(v, 1));
    _mm_storeu_ps(rows[8] + at, _mm512_extractf32x4_ps(v, 2));
    _mm_storeu_ps(rows[12] + at, _mm512_extractf32x4_ps(v, 3));
#elif LANES == 8
    _mm256_storeu2_m128(rows[4] + at, rows[0] + at, v);
#else
    vstore(rows[0] + at, v);
#endif
}

// Of lanes that are all numbers.
static inline float vhighest(vfloat v)
{
    v = vmax(v, SHUFFLE_QUADS(v, v, 2, 3, 0, 1));
    v = vmax(v, SHUFFLE_QUADS(v, v, 1, 0, 3, 2));
    float highest = v[0];
    UNROLLED
    for (int quad = 1; quad < QUADS; quad++)
        highest = v[4 * quad] > highest ? v[4 * quad] : highest;
    return highest;
}

TEMPLATE void vtranspose_quads(vfloat v[4])
{
    vfloat low01 = SHUFFLE_QUADS(v[0], v[1], 0, 1, 4, 5);
    vfloat high01 = SHUFFLE_QUADS(v[0], v[1], 2, 3, 6, 7);
    vfloat low23 = SHUFFLE_QUADS(v[2], v[3], 0, 1, 4, 5);
    vfloat high23 = SHUFFLE_QUADS(v[2], v[3], 2, 3, 6, 7);
    v[0] = SHUFFLE_QUADS(low01, low23, 0, 2, 4, 6);
    v[1] = SHUFFLE_QUADS(low01, low23, 1, 3, 5, 7);
    v[2] = SHUFFLE_QUADS(high01, high23, 0, 2, 4, 6);
    v[3] = SHUFFLE_QUADS(high01, high23, 1, 3, 5, 7);
}

// Four columns of LANES rows: columns[c][r] is rows[r][at + c].
TEMPLATE void vload_columns(vfloat columns[4], const float *const rows[LANES], int at)
{
    UNROLLED
    for (int i = 0; i < 4; i++)
        columns[i] = vload_quads(rows + i, at);
    vtranspose_quads(columns);
}

// The reverse. It spoils `columns`.
TEMPLATE void vstore_columns(float *const rows[LANES], int at, vfloat columns[4])
{
    vtranspose_quads(columns);
    UNROLLED
    for (int i = 0; i < 4; i++)
        vstore_quads(rows + i, at, columns[i]);
}

// In each quad, the sums of neighbouring lanes: those of `a`, then those of `b`.
static inline vfloat vadd_lane_pairs(vfloat a, vfloat b)
{
    return SHUFFLE_QUADS(a, b, 0, 2, 4, 6) + SHUFFLE_QUADS(a, b, 1, 3, 5, 7);
}

// Two dot products of one signal, in the making. They take eight samples at a time, so AVX-512
// holds both in one vector, and loads no more of the signal than it needs.
enum { TWIN_TAPS = 8, TWIN_VECTORS = LANES == 16 ? 1 : 2 };

typedef struct {
    vfloat sums[TWIN_VECTORS];
} vtwin;

// Adding to -0, unlike adding to 0, needs no instruction.
static inline vtwin vtwin_empty(void)
{
    vtwin twin;
    for (int i = 0; i < TWIN_VECTORS; i++)
        twin.sums[i] = vsplat(-0.0F);
    return twin;
}

// `weights` has TWIN_TAPS for the first product, then as many for the second.
TEMPLATE void vtwin_add(vtwin *twin, const float *signal, const float *weights)
{
#if LANES == 16
    twin->sums[0] += _mm512_broadcast_f32x8(_mm256_loadu_ps(signal)) * vload(weights);
#else
    UNROLLED
    for (int tap = 0; tap < TWIN_TAPS; tap += LANES) {
        vfloat x = vload_once(signal + tap);
        twin->sums[0] += x * vload(weights + tap);
        twin->sums[1] += x * vload(weights + TWIN_TAPS + tap);
    }
#endif
}

// Packs four into one: twin i is left in lane i of each quad.
TEMPLATE vtwin vtwin_pack(const vtwin twins[4])
{
    vtwin packed;
    UNROLLED
    for (int i = 0; i < TWIN_VECTORS; i++)
        packed.sums[i] = vadd_lane_pairs(vadd_lane_pairs(twins[0].sums[i], twins[1].sums[i]),
                                         vadd_lane_pairs(twins[2].sums[i], twins[3].sums[i]));
    return packed;
}

// Finishes LANES packed twins, giving a vector of first products and one of second products.
TEMPLATE void vtwin_total(vfloat totals[2], const vtwin packed[QUADS])
{
#if LANES == 16
    enum { EVEN = _MM_SHUFFLE(2, 0, 2, 0), ODD = _MM_SHUFFLE(3, 1, 3, 1) };
    vfloat a = packed[0].sums[0], b = packed[1].sums[0];
    vfloat c = packed[2].sums[0], d = packed[3].sums[0];
    vfloat ab = _mm512_shuffle_f32x4(a, b, EVEN) + _mm512_shuffle_f32x4(a, b, ODD);
    vfloat cd = _mm512_shuffle_f32x4(c, d, EVEN) + _mm512_shuffle_f32x4(c, d, ODD);
    totals[0] = _mm512_shuffle_f32x4(ab, cd, EVEN);
    totals[1] = _mm512_shuffle_f32x4(ab, cd, ODD);
#elif LANES == 8
    UNROLLED
    for (int i = 0; i < 2; i++) {
        vfloat a = packed[0].sums[i], b = packed[1].sums[i];
        totals[i] = __builtin_shufflevector(a, b, 0, 1, 2, 3, 12, 13, 14, 15) +
                    __builtin_shufflevector(a, b, 4, 5, 6, 7, 8, 9, 10, 11);
    }
#else
    totals[0] = packed[0].sums[0];
    totals[1] = packed[0].sums[1];
#endif
}
