// Two shelves that give a sound any levels in the three bands of acoustics.
//
// Each is a two-pole high shelf that leaves the lowest frequencies as they are, midway between two
// bands. They are state-variable filters, so they may be tuned as they play, and with no tilt they
// pass a signal unchanged.
#pragma once

#include "daemon/base/bands.h"
#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/simd.h"
#include "daemon/dsp/kernels/spline.h"

enum { SHELVES = BANDS - 1 };

// For each shelf, the fourth root of its gain, less 1. Zeros are flat.
typedef struct {
    float each[SHELVES];
} Tilt;

static inline bool tilt_is_flat(Tilt tilt)
{
    return tilt.each[0] == 0 && tilt.each[1] == 0;
}

// The one that gives these powers, relative to each other. A step between two bands is held to 20
// dB.
Tilt tilt_for(const float power[BANDS]);
// Its gain in the middle band.
float tilt_mid_gain(Tilt tilt);

typedef struct {
    Spline tilts[SHELVES];
    float band[SHELVES], low[SHELVES]; // the integrators
    bool is_joining; // it was flat until now, so the integrators know nothing of the signal
} Shelves;

// Settles them, with silence behind.
void shelves_reset(Shelves *shelves, Tilt tilt);
// Begins the next segment.
void shelves_aim(Shelves *shelves, Tilt tilt);

// True if they do nothing in this segment, and are to be left out of run().
static inline bool shelves_are_flat(const Shelves *shelves)
{
    return spline_is_zero(&shelves->tilts[0]) && spline_is_zero(&shelves->tilts[1]);
}

// The tangents of the shelves' half angles at a sample rate.
typedef struct {
    float each[SHELVES];
} ShelfCentres;

ShelfCentres shelf_centres(int rate);

typedef struct {
    // Filters `count` rows, one in each lane. A row's `in` may be its `out`.
    void (*run)(Shelves *const *filters, const float *const *in, float *const *out, int count,
                ShelfCentres centres, Block block);
} ShelfKernels;

SIMD_DECLARE(ShelfKernels, shelf_kernels);

static inline const ShelfKernels *shelf_kernels(SimdLevel level)
{
    return SIMD_PICK(shelf_kernels, level);
}
