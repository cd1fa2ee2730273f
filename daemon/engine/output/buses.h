// One output's buses. Each sums what it is given, then runs its effects, its filters, its gain and
// its meter, and feeds its parent and its sends.
//
// A bus that has nothing to give is *asleep*, and costs nothing. It wakes on the frame that it is
// given something, with all its settings taken at once, since there is then nothing to click.
#pragma once

#include "daemon/engine/desk.h"
#include "daemon/engine/mixing/path.h"
#include "daemon/engine/output/chain.h"
#include "daemon/engine/output/graph.h"

// A bus's settings and curves, with what comes down from the buses above it.
typedef struct {
    uint64_t epoch; // of the view that this is for
    float own_gain, gain, pitch;
    float lowpass, highpass;
    int depth;
    bool is_paused, bends_pitch;
} BusView;

typedef struct {
    const BusSettings *settings;
    BusView view;
    Path *first, *last;
    float **channels; // those of the output, then the send to the reverbs
    Frame opened_at;  // the last block in which they held a signal
    Frame woke_at;
    uint64_t woke_epoch;
    bool is_awake;
    bool was_used;           // in this segment
    Spline presence;         // falls to 0 for a pause, however low the gain is already
    Spline intake;           // the same, or 1 if it has no effects or line to remember a step
    bool is_held;            // it has faded out for a pause, and its tails stand still
    bool is_silenced;        // by its own gain or by one above it
    bool is_shaping;         // its filters or its gain do something in this segment
    uint16_t reverbs_within; // a bit for each reverb that plays into it, or into a bus under it
    float peak, meter;       // of this segment, and smoothed
    float pitch;             // at the last tick
    Spline gain;
    Lowpass *lowpasses;
    Highpass *highpasses;
    DelayLine *line; // NULL unless an input may be late
    Lag lag;         // of its paths and reverbs
    Feeds feeds;
    Chain chain;
} Bus;

typedef struct {
    Bus *all;
    Graph graph;
    int width; // the channels in use in this block
    float *audio, **channels;
    Lowpass *lowpasses;
    Highpass *highpasses;
} Buses;

bool buses_init(Output *output);
void buses_clear(Buses *buses);

// Use bus_view().
const BusView *bus_work_out_view(Output *output, int slot);

// NO_SLOT for master.
int bus_parent(const Output *output, int slot);

// The product of the gains from one bus up to, but without, the first that is above both.
float buses_gain_until_shared(Output *output, int from, int to);

// The sends of something that plays into a bus, or of that bus itself, as they are now. Each has
// the gains of the buses that it goes round. Returns how many there are.
int buses_wish_sends(Output *output, int slot, const Send *sends, int count, bool is_within,
                     Wish *wishes);

// At a moment, for a bus that is about to be given something.
void bus_wake(Output *output, int slot);

// At a tick, before anything reads a meter or wakes a bus.
void buses_end_segment(Output *output);
// At a tick, before the emitters are heard. True if any bus's pitch has changed.
bool buses_follow_pitch(Output *output);
// See engine_take_tails(). False if it took none.
bool buses_take_tails(Output *output, const Output *from);

void buses_tick(Output *output);
