// Spherical harmonics in AmbiX form: ACN order and SN3D scale. AmbiX has X forward, Y leftward and
// Z upward; the directions here have x rightward, y upward and z forward, as everywhere else.
#pragma once

#include "daemon/base/basis.h"

enum { ORDER_MAX = 3, FIRST_ORDER = 4, HARMONICS_MAX = 16, HARMONICS_EACH_MAX = 2 * ORDER_MAX + 1 };

// How many harmonics a field of this order has.
static inline int ambisonics_count(int order)
{
    return (order + 1) * (order + 1);
}

static inline int ambisonics_order_of(int harmonic)
{
    return (int)sqrtf((float)harmonic);
}

// A harmonic's mean power, over plane waves from all directions.
static inline float ambisonics_mean_power(int harmonic)
{
    return 1.0F / (float)(2 * ambisonics_order_of(harmonic) + 1);
}

// `count` is 4, 9 or 16. Spread fades the orders out, highest first, until W alone is left.
void ambisonics_encode(const float direction[3], float spread, int count, float *gains);
// All HARMONICS_MAX of a point.
void ambisonics_encode_point(Vec3 direction, float *gains);

// A weighted sum of the harmonics of one order.
typedef struct {
    int first, count;
    float weights[HARMONICS_EACH_MAX];
} Harmonics;

// What one harmonic of a field that is fixed in the world, times `scale`, adds to the field that
// the listener hears.
Harmonics ambisonics_turn(int harmonic, float scale, const Basis *listener);

// The harmonic that a channel of a Furse-Malham file holds, and the gain that makes it SN3D.
int ambisonics_from_fuma(int channel, int channels, float *scale);
// 0 if no such file has that many channels.
int ambisonics_fuma_order(int channels);
