// The audio thread's world: emitters, voices, fades, curves, ambiences and buses.
//
// It knows no JACK, file or clock. Commands come in through one queue, and events go out through
// another. All else here belongs to the one thread that renders, unless it says otherwise.
#pragma once

#include "daemon/dsp/binaural/hrtf.h"
#include "daemon/dsp/panning/panner.h"
#include "daemon/model/command.h"
#include "daemon/model/world.h"

typedef struct Engine Engine;

typedef struct {
    const Panner *panner;
    const Hrtf *hrtf; // for headphones, else NULL
    float ceiling;
    uint64_t name; // a hash, by which the next engine knows it
} OutputConfig;

// What it points to must outlive the engine.
typedef struct {
    int rate;
    int voices, emitters, inputs;
    bool is_sinc;
    SimdLevel simd;
    World world;
    StreamLink *streams;
    int output_count;
    OutputConfig outputs[OUTPUTS_MAX];
} EngineConfig;

// Allocates all that it will ever need. NULL if there is not enough memory.
Engine *engine_new(const EngineConfig *config);
// Call before the first command, unless its clock is to begin at 0.
void engine_set_origin(Engine *engine, Frame origin);
// Frees what it has on loan too, and lets go of its samples. Inquiries stay their sender's.
void engine_free(Engine *engine);

// For the control thread. The event queue cannot overflow, provided that it is emptied before
// each batch is published.
Queue *engine_commands(Engine *engine);
Queue *engine_events(Engine *engine);

// For the control thread, before it names an emitter's slot in a command. The pool is the one thing
// not touched at the start, since most scenes use little of it.
void engine_prepare_emitter(Engine *engine, uint32_t slot);

// For the control thread: what an output must be lent before it can play any rooms. NULL if there
// is not enough memory.
Disposable *engine_make_rooms(const Engine *engine, int output);

// For any thread: the first frame not yet being mixed, which is when a command sent now would
// apply.
Frame engine_clock(const Engine *engine);

// The frame that engine_render() gives next. That is up to a quantum before the clock.
Frame engine_played(const Engine *engine);
// The frames by which the inputs of a period of that length are late.
int engine_input_delay(const Engine *engine, int frames);

// For any thread. From the next tick on, the weakest voices past this many go virtual.
void engine_limit_voices(Engine *engine, int limit);

typedef struct {
    int mixed;
    int shed; // emitters that would have a voice, but for that limit
} VoiceCounts;

// For any thread: as of the last tick.
VoiceCounts engine_voice_counts(const Engine *engine);

SimdLevel engine_simd(const Engine *engine);
int engine_output_count(const Engine *engine);
const Panner *engine_panner(const Engine *engine, int output);

// For any thread: the frames by which the limiter and plug-ins delay that output.
int engine_latency(const Engine *engine, int output);

// Makes any number of frames, of each output's channels in turn. `inputs` may be NULL for silence.
void engine_render(Engine *engine, const float *const *inputs, float *const *outputs,
                   int frames) REALTIME;

// Applies every command due by `frame` without mixing, which must have reached that frame's
// segment. A host without a deadline uses this to answer a query before it goes on.
void engine_settle(Engine *engine, Frame frame) REALTIME;

// For any thread: the first frame from `frame` on that begins a segment.
Frame engine_next_tick(const Engine *engine, Frame frame);

// Gives an output what rings in the reverbs and echoes of its namesake in an earlier engine, of the
// same rate. False if there was nothing, or if the two are not at the same place in a segment.
// From then on `from` must render each period first, and only while `engine` lasts.
bool engine_take_tails(Engine *engine, int output, Engine *from) REALTIME;
// Before it first renders. A tail that is taken puts a step in what follows it, and a plug-in
// cannot forget that. So each output's plug-ins get no input until engine_take_tails(), whose
// `from` may be NULL just to end the wait.
void engine_await_tails(Engine *engine);

// Whether any sound is on its way to an end, those that recur aside.
bool engine_awaits_endings(const Engine *engine);
// Whether no voice, reverb or effect is sounding.
bool engine_is_quiet(const Engine *engine);
// The frames that the tails now sounding take to fall by 60 dB, and the longest speaker delay.
Frame engine_reverb_frames(const Engine *engine);
Frame engine_delay_frames(const Engine *engine);
