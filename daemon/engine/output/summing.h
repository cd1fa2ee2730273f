// One block through an output's buses: first every path, then the reverbs, then each bus in order.
#pragma once

#include "daemon/dsp/kernels/block.h"

typedef struct Output Output;

// Returns the master's channels.
float *const *summing_run(Output *output, Block block);

// A bus's channels, to add to. They are cleared if this is their first use in the block.
float *const *bus_open(Output *output, int slot, Block block);
// NULL if they hold nothing in this block.
float *const *bus_signal(const Output *output, int slot);
