// The splines of several filters, for a kernel that has one filter in each lane.
#pragma once

#include "daemon/dsp/kernels/spline.h"
#include "daemon/dsp/kernels/vector.h"

// A Ramp in each lane.
typedef struct {
    vfloat start, slope, bend;
} Ramps;

// True if any of them moves.
TEMPLATE bool ramps_load(Ramps *ramps, const Spline *const splines[LANES])
{
    float start[LANES], slope[LANES], bend[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        Ramp ramp = spline_ramp(splines[lane]);
        start[lane] = ramp.start;
        slope[lane] = ramp.slope;
        bend[lane] = ramp.bend;
    }
    *ramps = (Ramps){vload(start), vload(slope), vload(bend)};
    return vany((ramps->slope != 0) | (ramps->bend != 0));
}
