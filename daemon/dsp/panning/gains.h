// Arithmetic on rows of gains, one for each output channel. Rows are short, so it goes four at a
// time, which every processor can.
#pragma once

#include <math.h>
#include <string.h>

typedef float Four __attribute__((vector_size(16), aligned(4), may_alias));
typedef int FourBits __attribute__((vector_size(16)));

static inline Four four_at(const float *from)
{
    return *(const Four *)from;
}

// sin(πp/2) for p from 0 to 1, within 1e-6: Taylor's series, with its last term bent to reach 1.
static inline float quarter_sine(float p)
{
    float q = p * p;
    return p * (1.5707963F +
                q * (-0.6459641F + q * (0.07969263F + q * (-0.00468175F + q * 0.00015690F))));
}

static inline void gains_clear(float *gains, int count)
{
    memset(gains, 0, count * sizeof *gains);
}

static inline float gains_power(const float *gains, int count)
{
    Four sums = {0};
    int i = 0;
    for (; i + 4 <= count; i += 4)
        sums += four_at(gains + i) * four_at(gains + i);
    float power = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    for (; i < count; i++)
        power += gains[i] * gains[i];
    return power;
}

// gains = kept * gains + added * other
static inline void gains_blend(float *gains, float kept, const float *other, float added, int count)
{
    int i = 0;
    for (; i + 4 <= count; i += 4)
        *(Four *)(gains + i) = kept * four_at(gains + i) + added * four_at(other + i);
    for (; i < count; i++)
        gains[i] = kept * gains[i] + added * other[i];
}

static inline void gains_scale(float *gains, float factor, int count)
{
    gains_blend(gains, factor, gains, 0, count);
}

// To a power of 1. Some gain must be other than zero.
static inline void gains_normalise(float *gains, int count)
{
    gains_scale(gains, 1 / sqrtf(gains_power(gains, count)), count);
}
