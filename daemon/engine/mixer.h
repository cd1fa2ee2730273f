// The one mix path: read or resample each voice, filter it if need be, and add it to the outputs.
// Rows go through in groups, which is what lets the kernels fill their vectors.
#pragma once

#include "daemon/dsp/kernels/mix.h"
#include "daemon/engine/voices.h"

typedef struct {
    alignas(CACHE_LINE) float audio[MIX_GROUP][BLOCK_MAX];
    MixRow rows[MIX_GROUP];
    Strand *strands[MIX_GROUP];
    int count;
} RowGroup;

enum { GROUP_FILTERED = 1, GROUP_BINAURAL = 2, GROUP_KINDS = 4 };

// Memory takes about as long to answer as this many strands take to mix.
enum { PREFETCH_LEAD = 8 };

typedef struct {
    RowGroup groups[GROUP_KINDS];
    alignas(CACHE_LINE) float ears[2][MIX_GROUP][BLOCK_MAX];
    float window[BLOCK_MAX * RESAMPLE_SPEED_MAX + 4 * RESAMPLE_REACH_MAX];
    const float *inputs[INPUTS_MAX]; // from the block's first frame; NULL for silence
    Strand *recent[PREFETCH_LEAD];   // the last to be read
    unsigned reads;
} Mixer;

// Adds a bus's voices to its `width` channels.
void mixer_add_voices(Engine *engine, const Voice *first, float *const *channels, int width,
                      Block block);
