// What has been resampled in this block, so that it is done once for all who hear a sound alike:
// the paths of one voice, and the voices of one emitter on several outputs.
#pragma once

#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/resample.h"
#include "daemon/engine/engine.h"

// All that decides a block's frames.
typedef struct {
    const Sample *sample;
    const Interpolator *interpolator;
    Frame index;
    Stride stride;
    uint8_t channel;
    bool is_looping;
} Reading;

typedef struct {
    uint64_t block; // it is empty in any other
    Reading reading;
    float *row;
} ReadingSlot;

typedef struct {
    ReadingSlot *slots; // a hash table that is never over half full
    uint32_t mask;
    float (*rows)[BLOCK_MAX];
    int count, room; // of rows
    uint64_t block;
} Readings;

bool readings_init(Readings *readings, const EngineConfig *config);
void readings_clear(Readings *readings);

// As each block begins.
static inline void readings_forget(Readings *readings)
{
    readings->count = 0;
    readings->block++;
}

// The row for that reading. If `*is_new`, the caller must fill it. NULL if there is no room.
float *readings_find(Readings *readings, const Reading *reading, bool *is_new);
