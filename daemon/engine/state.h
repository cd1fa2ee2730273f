// The engine's insides, for its own files alone.
//
// Everything changes at a *moment*: the frame of a command, or the tick that begins a segment.
// Mixing changes nothing but filters' memories, which is why the period cannot be heard.
#pragma once

#include "daemon/engine/commands.h"
#include "daemon/engine/crowd.h"
#include "daemon/engine/desk.h"
#include "daemon/engine/emitters.h"
#include "daemon/engine/layers.h"
#include "daemon/engine/mixing/mixer.h"
#include "daemon/engine/moments.h"
#include "daemon/engine/output/output.h"
#include "daemon/engine/parts/timers.h"
#include "daemon/engine/rooms/rooms.h"
#include "daemon/engine/view.h"
#include "daemon/engine/voices.h"

// Blocks are whole quanta. A period that is not takes its frames from here.
typedef struct {
    alignas(CACHE_LINE) float outputs[CHANNELS_MAX][QUANTUM];
    float inputs[INPUTS_MAX][QUANTUM];
    int left;
    bool delays_inputs; // for good once it has had to, since a change of that would click
} Carry;

struct Engine {
    EngineConfig config;
    int segment; // frames
    const MixKernels *mix;
    const LowpassKernels *lowpass;
    const ShelfKernels *shelves;
    ShelfCentres shelf_centres;
    Resampler *resampler;

    Frame origin; // where its first segment began
    Frame moment;
    Frame mixed;
    int64_t budget;  // commands that this period may still take from the queue
    bool is_opening; // nothing has been heard yet, so nothing needs de-clicking

    View view;
    Emitters emitters;
    Crowd crowd;
    Voices voices;
    Performances performances;
    Layers layers;
    Desk desk;
    AcousticsTraits acoustics;
    Mixer mixer;
    Listener listeners[LISTENERS_MAX];
    int listener_count; // none beyond has been placed
    Output *outputs;
    int channels; // of them all
    Carry carry;

    Queue commands, events;
    _Atomic Frame clock;
};

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define FOR_EACH_OUTPUT(output, engine)      \
    for (Output *output = (engine)->outputs; \
         output < (engine)->outputs + (engine)->config.output_count; output++)
// Runs a block for each index whose bit is set.
#define FOR_EACH_BIT(index, bits)                                       \
    for (uint64_t index##_rest = (bits), index;                         \
         index##_rest && (index = __builtin_ctzll(index##_rest), true); \
         index##_rest &= index##_rest - 1)
// NOLINTEND(bugprone-macro-parentheses)

// In the engine's current view.
static inline const BusView *bus_view(Output *output, int slot)
{
    const BusView *view = &output->buses.all[slot].view;
    return view->epoch == output->engine->view.epoch ? view : bus_work_out_view(output, slot);
}

// Before anything reads or changes the emitter's glides.
static inline void crowd_catch_up(Engine *engine, Emitter *emitter)
{
    if (engine->crowd.glide)
        crowd_give(engine, emitter);
}

// For work that grows with the scene, as so many plain commands. Once a period's budget is spent,
// later batches wait for the next period.
static inline void engine_charge(Engine *engine, int commands)
{
    engine->budget -= commands;
}

static inline void engine_report(Engine *engine, Event event)
{
    Event *slot = queue_stage(&engine->events);
    if (slot)
        *slot = event;
    queue_publish(&engine->events);
}

static inline void engine_return_loan(Engine *engine, LoanType type, const void *loan)
{
    if (loan)
        engine_report(engine, (Event){EVENT_RETURNED, type, .loan = (void *)loan});
}
