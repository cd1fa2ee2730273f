// An output: one whole mix. It owns all that depends on who listens, or on what: the
// zones' shares, the paths, the buses with their effects, the reverbs, and the speakers.
#pragma once

#include "daemon/engine/output/buses.h"
#include "daemon/engine/output/listener.h"
#include "daemon/engine/output/reverbs.h"
#include "daemon/engine/output/shares.h"
#include "daemon/engine/output/speakers.h"
#include "daemon/engine/output/stem.h"
#include "daemon/engine/output/summing.h"
#include "daemon/engine/view.h"

typedef struct Rooms Rooms;

struct Output {
    Engine *engine;
    const Panner *panner;
    const Hrtf *hrtf; // for headphones, else NULL
    int index;
    int first_channel, channels; // the former among those of all outputs
    int model_first;             // as in an OutputPlan
    int hush_ticks;              // until the tails, now fading out, have been dropped
    bool was_hushed;             // and so wants none from an earlier engine
    bool awaits_tails;           // see engine_await_tails()
    atomic_int latency;          // of its effects and its limiter

    const Listener
        *listeners[LISTENERS_MAX]; // several for a split screen; beds turn with the first
    int listener_count;
    Frame changed_at; // when it was last given others
    Shares shares;
    Paths paths;
    Buses buses;
    Reverbs reverbs;
    Rooms *rooms; // NULL until they are needed
    Stem stem;
    Speakers speakers;
    TracedParams params;
};

bool output_init(Output *output, Engine *engine, int index);
void output_clear(Output *output);

// When any of its listeners last moved or turned.
static inline Frame output_moved_at(const Output *output)
{
    Frame latest = output->listeners[0]->moved_at;
    for (int i = 1; i < output->listener_count; i++)
        latest = MAX(latest, output->listeners[i]->moved_at);
    return latest;
}

// Moves all the power of its channels' `gains` to those that are in the set. `bed` is what they are
// the gains of, or zeros for a point.
void output_restrict(const Output *output, const ChannelSet *set, Bed bed, int file_channel,
                     float *gains);

// Takes one of the loans that are an output's own.
void output_borrow(Output *output, LoanType type, uint32_t slot, void *loan);
// Ends the tails of its reverbs and echoes.
void output_hush(Output *output);

// See engine_take_tails().
bool output_take_tails(Output *output, Output *from);

// At a tick, once the paths have been aimed.
void output_tick(Output *output);
// Returns its channels.
float *const *output_mix(Output *output, Block block);

// The frames that what is sounding in its reverbs and effects may take to fall by 60 dB.
Frame output_ring_frames(const Output *output);
// The deepest gain reduction among an effect's instances, in dB.
float output_reduction(const Output *output, uint32_t effect);
