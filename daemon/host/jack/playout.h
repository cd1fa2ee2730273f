// Who renders: the audio thread while JACK runs, and else the control thread, into nothing, so that
// the scene keeps time. The engine changes hands through one atomic, which holds even against a
// frozen server that calls again much later. Every gap ends in a fade.
#pragma once

#include <time.h>

#include "daemon/engine/engine.h"
#include "daemon/host/files/tape.h"
#include "daemon/host/jack/governor.h"
#include "daemon/host/jack/tap.h"

typedef struct {
    int rate, inputs, outputs;
} Format;

// It begins as zeros, with the control thread holding it.
typedef struct {
    _Atomic int holder;
    _Atomic int64_t epoch;   // the monotonic time, in microseconds, of the engine's frame 0
    _Atomic float fade_step; // for each frame; below 0 on the way out
    _Atomic float fade;      // from 0, which is silence, to 1
    Tap tap;

    // These belong to the holder.
    Engine *engine;
    Format format;
    Tape *tape;        // that takes the inputs, or NULL
    Frame tape_origin; // its frame at the engine's frame 0

    int64_t steady_epoch, steadied_at;
    int64_t fade_deadline;

    Governor governor;
    struct {
        clockid_t clock; // of the processor time of the thread that rendered
        double spent;
        Frame frame;
    } counted; // where the governor's count stands
} Playout;

// For the audio thread. Writes silence unless it has been lent an engine of this format. `time` is
// when the period began, or 0 if that is not known.
void playout_render(Playout *playout, Format format, const float *const *inputs,
                    float *const *outputs, int frames, int64_t time) REALTIME;

// The rest is for the control thread.

bool playout_is_lent(const Playout *playout);
void playout_lend(Playout *playout);
// Call often while it is lent, with the audio thread's clock, to shed voices under overload.
void playout_watch_load(Playout *playout, clockid_t clock);
// At once, but for the period being rendered.
void playout_take_back(Playout *playout);
// The same after a fade, unless the audio thread has stopped. Call it until it is true.
bool playout_fade_out(Playout *playout, double seconds);

// These two need it not to be lent. The engine's time goes on from now.
void playout_load(Playout *playout, Engine *engine, Format format, bool is_from_the_top);
void playout_keep_time(Playout *playout);

// The engine's frame that sounds now, with its fraction.
double playout_frame_now(Playout *playout);
