// Spherical harmonics in AmbiX form: ACN order and SN3D scale. AmbiX has X forward, Y leftward and
// Z upward; the directions here have x rightward, y upward and z forward, as everywhere else.
#pragma once

#include "daemon/base/basis.h"

enum { FIRST_ORDER = 4, HARMONICS_MAX = 16 };

// `count` is 4, 9 or 16. Spread fades the orders out, highest first, until W alone is left.
void ambisonics_encode(const float direction[3], float spread, int count, float *gains);

// What one channel of a first-order field, fixed in the world, adds to each channel of the field
// that the listener hears.
void ambisonics_turn(int channel, const Basis *listener, float turned[FIRST_ORDER]);

// How much of each channel feeds one speaker of an even rig, but for a common factor.
void ambisonics_beam(Vec3 direction, float beam[FIRST_ORDER]);

// A first-order channel's mean power, over plane waves from all directions.
static inline float ambisonics_mean_power(int channel)
{
    return channel == 0 ? 1 : 1.0F / 3;
}
