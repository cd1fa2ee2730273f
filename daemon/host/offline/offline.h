// The engine without JACK: one thread takes turns at being the control thread, the loader, the
// tracer and the audio thread, so the same input always gives the same samples.
#pragma once

#include "daemon/control/control.h"

typedef struct Offline Offline;

// Times are frames from the start, whatever the engine's own clock says.
typedef struct {
    int rate, period;
    uint32_t seed;
    Frame origin; // of the engine's clock
    void *context;
    // The first scene's channels in order, with each output's latency taken out.
    void (*write)(void *context, const float *const *channels, int frames);
    void (*reply)(void *context, const Message *message, Frame when);
    // `line` is the score's, or 0.
    void (*refused)(void *context, int line, const char *address, const char *text);
    void (*log)(void *context, const char *text, bool is_fault);
    // The live inputs in order. NULL for silence.
    void (*read)(void *context, float *const *inputs, int channels, int frames);
} OfflineOptions;

// Takes the scene.
Offline *offline_new(Scene *scene, const OfflineOptions *options, GError **error);
void offline_free(Offline *offline);

Control *offline_control(const Offline *offline);

// Goes on to `when`. False if that has passed.
bool offline_advance(Offline *offline, Frame when);

// Applies the messages there, as one bundle.
void offline_send(Offline *offline, const Message *messages, int count, int line);

// Goes on until at least `frames` have been written.
void offline_run(Offline *offline, Frame frames);

// Goes on until one-shots, fades and tails have ended, and returns how many of the frames written
// that took.
Frame offline_run_out(Offline *offline);
// While it runs out: the frames after which nothing is kept but tails that have fallen by 60 dB.
// FRAME_NEVER until that is known.
Frame offline_length(const Offline *offline);
