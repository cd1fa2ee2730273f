// The engine's insides, for its own files alone.
//
// Everything changes at a *moment*: the frame of a command, or the tick that begins a segment.
// Mixing changes nothing but filters' memories, which is why the period cannot be heard.
#pragma once

#include "daemon/engine/buses.h"
#include "daemon/engine/commands.h"
#include "daemon/engine/emitters.h"
#include "daemon/engine/layers.h"
#include "daemon/engine/mixer.h"
#include "daemon/engine/moments.h"
#include "daemon/engine/output.h"
#include "daemon/engine/rooms.h"
#include "daemon/engine/view.h"
#include "daemon/engine/voices.h"

struct Engine {
    EngineConfig config;
    int segment;  // frames
    int channels; // of the output; the reverb's send is one more, after them
    const MixKernels *mix;
    const LowpassKernels *lowpass;
    Resampler *resampler;

    Frame origin; // where its first segment began
    Frame moment;
    Frame mixed;
    int64_t budget;  // commands that this period may still take from the queue
    bool is_opening; // nothing has been heard yet, so nothing needs de-clicking

    View view;
    Emitters emitters;
    Voices voices;
    Layers layers;
    Buses buses;
    Rooms rooms;
    Mixer mixer;
    Output output;

    Queue commands, events;
    _Atomic Frame clock;
};

static inline float bus_gain(Engine *engine, Bus *bus)
{
    return bus->total_gain.epoch == engine->view.epoch ? bus->total_gain.value
                                                       : bus_work_out_gain(engine, bus);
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

static inline void engine_return_loan(Engine *engine, const void *loan)
{
    if (loan)
        engine_report(engine, (Event){EVENT_RETURNED, .loan = (void *)loan});
}
