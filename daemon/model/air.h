// What air takes from sound, by ISO 9613-1 at 20 degrees Celsius and 50% humidity.
#pragma once

#include <math.h>
#include <stdint.h>

#include "daemon/base/bands.h"

static const float AIR_DB_PER_METRE[BANDS] = {0.00132F, 0.00466F, 0.0294F};

// The part of its power that a band loses in a metre.
static inline float air_absorption(int band)
{
    return AIR_DB_PER_METRE[band] * (float)(M_LN10 / 10);
}

// At 1 kHz.
static inline float air_gain(float metres)
{
    return expf(-air_absorption(BAND_MID) / 2 * metres);
}

// Above 1 kHz the loss grows with the square of the frequency. This is where it is 3.5 dB more than
// at 1 kHz, in Hz, for a two-pole low-pass to follow it.
static inline float air_cutoff(float metres)
{
    const float db_per_metre_per_square_khz = 0.00155F;
    float hz = 1000 * sqrtf(1 + 3.5F / (db_per_metre_per_square_khz * (metres + 1e-3F)));
    // In steps of a thirtieth of an octave or so, since a filter that stands still costs less.
    union {
        float hz;
        uint32_t bits;
    } rounded = {hz};
    rounded.bits = (rounded.bits + (1 << 17)) >> 18 << 18;
    return rounded.hz;
}
