// One output's rooms: the reflections and the reverb that the geometry gives to its voices.
//
//   voice -> excitation -+-> reflections -> echoes -+-> the gain of [acoustics] -> its bus
//                        +-> a chamber -------------+
#pragma once

#include "daemon/dsp/kernels/mix.h"
#include "daemon/engine/rooms/excitation.h"

// An output has none until it is lent them, since most scenes need none.
struct Rooms {
    Disposable loan;
    alignas(CACHE_LINE) float rows[MIX_GROUP][ECHO_HISTORY + BLOCK_MAX];
    float sums[SPEAKERS_MAX][BLOCK_MAX];
    Excitation *all, *free;
    Excitation *first, *last; // in use
    bool is_awake;
    bool is_hushed; // until its tails have been dropped
    Frame woke_at;
    uint16_t bus;
    Spline presence; // falls to 0 before its bus changes or its tails are dropped
    Spline gain;     // with that
    Chambers chambers;
    Echoes echoes;
};

// At a moment, when a voice begins to feed them.
void rooms_wake(Output *output);
// Ends their tails.
void rooms_hush(Output *output);
// See engine_take_tails(). False if it took none.
bool rooms_take_tails(Output *output, Output *from);
// At a tick, once the voices have been heard.
void rooms_tick(Output *output);
// After the paths, and before the buses.
void rooms_mix(Output *output, Block block);

// The frames that what is sounding in them may take to fall by 60 dB.
Frame rooms_ring_frames(const Output *output);
