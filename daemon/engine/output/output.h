// An output: one whole mix. It owns all that depends on who listens, or on what: the listener, the
// zones' shares, the paths, the buses with their effects, the reverbs, and the speakers.
#pragma once

#include "daemon/engine/output/buses.h"
#include "daemon/engine/output/listener.h"
#include "daemon/engine/output/rooms.h"
#include "daemon/engine/output/shares.h"
#include "daemon/engine/output/speakers.h"
#include "daemon/engine/output/summing.h"

struct Output {
    Engine *engine;
    const Panner *panner;
    const Hrtf *hrtf; // for headphones, else NULL
    int channels;
    int hush_ticks;     // until the tails, now fading out, have been dropped
    atomic_int latency; // of its effects and its limiter

    Listener listener;
    Shares shares;
    Paths paths;
    Buses buses;
    Rooms rooms;
    Speakers speakers;
};

bool output_init(Output *output, Engine *engine);
void output_clear(Output *output);

// Takes one of the loans that are an output's own.
void output_borrow(Output *output, LoanType type, uint32_t slot, void *loan);
// Ends the tails of its reverbs and echoes.
void output_hush(Output *output);

// At a tick, once the paths have been aimed.
void output_tick(Output *output);
// Returns its channels.
float *const *output_mix(Output *output, Block block);

// The frames that what is sounding in its reverbs and effects may take to fall by 60 dB.
Frame output_ring_frames(const Output *output);
// The deepest gain reduction among an effect's instances, in dB.
float output_reduction(const Output *output, uint32_t effect);
