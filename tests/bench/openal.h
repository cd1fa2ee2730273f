// OpenAL Soft, the mixer that the benchmarks compare earfield with. It is loaded at run time and
// renders into memory, set up to be as fast as it can at the same quality.
//
// Positions are in metres, with OpenGL's axes. The listener starts at the origin, facing -Z.
#pragma once

#include <stdbool.h>

enum { OPENAL_PERIOD_MAX = 4096 };

typedef enum { OPENAL_STEREO, OPENAL_7_1, OPENAL_HRTF } OpenalLayout;

typedef struct {
    const char *library; // a path or a name for dlopen()
    int rate;
    int voices; // the most sources that will be started
    OpenalLayout layout;
    const char *resampler; // "cubic" or "sinc": the peer's nearest to earfield's of that name
    bool is_filtered;      // a low-pass on every source, and a send to one reverb

    // At 0 the rolloff is inverse. Otherwise it is linear, and reaches silence here: the peer has
    // no other way to put a source out of range. Either begins at 1 m.
    float max_distance;
} OpenalOptions;

typedef struct Openal Openal;

// NULL on failure, with the reason in `error`. Several may be open at once, on one thread.
Openal *openal_open(const OpenalOptions *options, const char **error);
void openal_close(Openal *al);

const char *openal_version(const Openal *al);
const char *openal_resampler(const Openal *al); // its own name for the one in use
int openal_channels(const Openal *al);

// Copies a mono sound at the peer's rate. Returns its number, counting from 0, or -1 on failure.
int openal_add_buffer(Openal *al, const float *samples, int frames);

// Loops a buffer from frame `offset`, at `pitch` semitones. False on failure.
bool openal_start(Openal *al, int buffer, int offset, float pitch, const float position[3]);

// Moves the first `count` sources, in the order of their starts, as one update. `positions` holds
// X, Y and Z for each.
void openal_move_sources(Openal *al, const float *positions, int count);
void openal_move_listener(Openal *al, const float position[3], const float forward[3],
                          const float up[3]);

// The next `frames`, up to OPENAL_PERIOD_MAX. They are interleaved, and valid until the next call.
const float *openal_render(Openal *al, int frames);
