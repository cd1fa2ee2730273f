// Moves the lows of a rig's speakers to its subwoofers. The filters are a fourth-order
// Linkwitz-Riley pair: both are 6 dB down at the crossover, and in phase everywhere, so their sum
// is flat.
#pragma once

#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/simd.h"
#include "daemon/dsp/panning/rig.h"

typedef struct Crossover Crossover;

// It is off at first. NULL if there is not enough memory. All but these two are real-time.
Crossover *crossover_new(const Rig *rig, int rate, SimdLevel simd);
void crossover_free(Crossover *crossover);

// Begins the next segment. At 10 Hz or less, or on a rig with no LFE, it does nothing.
void crossover_aim(Crossover *crossover, float hz, bool at_once);

// In place. Each pointer is to the block's first frame.
void crossover_run(Crossover *crossover, float *const *channels, Block block);

// The frames that it may go on ringing for.
int crossover_ring_frames(const Crossover *crossover);
