// The tree of buses. A bus's gain is a factor of each of its voices' levels, so that a silenced
// bus costs nothing. Its buffer is for what needs the sum: its low-pass and its meter.
#pragma once

#include "daemon/dsp/effects/lowpass.h"
#include "daemon/engine/emitters.h"
#include "daemon/engine/view.h"

typedef struct {
    const BusTraits *traits;
    Memo total_gain;
    Voice *first, *last;
    Glide gain, lowpass;
    float peak, meter; // of this segment, and smoothed
    bool has_signal;   // in this block; if not, its channels hold rubbish
    float **channels;  // each output, then the reverb's send
    Lowpass *filters;
} Bus;

typedef struct {
    Bus *all;
    int count;
    uint16_t *order; // children before their parents
    float *audio, **channels;
    Lowpass *filters;
} Buses;

bool buses_init(Buses *buses, const EngineConfig *config);
void buses_clear(Buses *buses);

void buses_set_traits(Engine *engine, uint32_t slot, const BusTraits *traits);

// A bus's gain times those of the buses above it, in the engine's current view. See bus_gain().
float bus_work_out_gain(Engine *engine, Bus *bus);

// At a tick, before anything reads a meter.
void buses_read_meters(Engine *engine);
void buses_tick(Engine *engine);

// Mixes every voice, bus and reverb, and returns the master's channels.
float *const *buses_mix(Engine *engine, Block block);
