// A pair of filters for each harmonic of an ambisonic field, which together come as near as they
// can to the head's response in every direction.
//
// A few harmonics cannot follow how the highs' phase varies with direction, and trying makes the
// sides dull. But people do not hear that phase, so in the highs only the level is matched:
// magnitude least squares (Schörkhuber, Zaunschirm and Höldrich, 2018).
#pragma once

#include "daemon/dsp/binaural/hrtf_design.h"
#include "daemon/dsp/panning/ambisonics.h"

enum { FIELD_DIRECTIONS = 384 };

// These cover the sphere evenly.
Vec3 hrtf_field_direction(int index);

// The pairs for a first-order field come first, then those for the next order. This is where each
// order's begin.
static inline int hrtf_field_first(int order)
{
    return order * (order + 1) * (2 * order + 1) / 6 - 1;
}

// `pairs` has one of `taps` for each of those directions. The field's, in `filters`, have twice as
// many taps, and begin as zeros.
void hrtf_design_fields(const EarPair *pairs, int taps, int rate, float *filters);
