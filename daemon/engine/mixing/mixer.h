// The one way to mix: read or resample each path's source, filter it if need be, and add it to its
// bus and its sends. Rows go through in groups, which is what lets the kernels fill their vectors.
#pragma once

#include "daemon/dsp/kernels/mix.h"
#include "daemon/engine/mixing/path.h"
#include "daemon/engine/mixing/readings.h"

typedef struct {
    alignas(CACHE_LINE) float audio[MIX_GROUP][BLOCK_MAX];
    MixRow rows[MIX_GROUP];
    Strand *strands[MIX_GROUP];
    const Path *paths[MIX_GROUP];
    int count;
} RowGroup;

// Memory takes about as long to answer as this many strands take to mix.
enum { PREFETCH_LEAD = 16 };

typedef struct {
    RowGroup groups[GROUP_KINDS];
    alignas(CACHE_LINE) float ears[2][MIX_GROUP][BLOCK_MAX];
    float ring[BLOCK_MAX];
    float window[BLOCK_MAX * RESAMPLE_SPEED_MAX + 4 * RESAMPLE_REACH_MAX];
    Spline send_gains[MIX_GROUP][SPEAKERS_MAX];
    const float *inputs[INPUTS_MAX]; // from the block's first frame; NULL for silence
    Strand *recent[PREFETCH_LEAD];   // the last to be read
    unsigned reads;
    bool has_ring; // some of this bus's paths have been mixed into it
    Readings readings;
} Mixer;

// Adds a bus's paths to its `width` channels, and to the buses that they send to.
void mixer_add_paths(Output *output, const Path *first, float *const *channels, int width,
                     Block block);

// One channel of a path's source, before any filter. It is in `scratch`, or lasts for the block.
const float *mixer_read(const Path *path, int channel, float *scratch, Block block);
