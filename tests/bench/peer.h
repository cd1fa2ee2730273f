// OpenAL Soft, the mixer that the benchmarks compare earfield with. It is loaded at run time and
// renders into memory, set up to be as fast as it can at the same quality.
//
// Positions are in metres, with OpenGL's axes. The listener starts at the origin, facing -Z.
#pragma once

#include <stdbool.h>

enum { PEER_PERIOD_MAX = 4096 };

typedef enum { PEER_STEREO, PEER_7_1, PEER_HRTF } PeerLayout;

typedef struct {
    const char *library; // a path or a name for dlopen()
    int rate;
    int voices; // the most sources that will be started
    PeerLayout layout;
    const char *resampler; // "cubic" or "sinc": the peer's nearest to earfield's of that name
    bool is_filtered;      // a low-pass on every source, and a send to one reverb

    // At 0 the rolloff is inverse. Otherwise it is linear, and reaches silence here: the peer has
    // no other way to put a source out of range. Either begins at 1 m.
    float max_distance;
} PeerOptions;

typedef struct Peer Peer;

// NULL on failure, with the reason in `error`. Several may be open at once, on one thread.
Peer *peer_open(const PeerOptions *options, const char **error);
void peer_close(Peer *peer);

const char *peer_version(const Peer *peer);
const char *peer_resampler(const Peer *peer); // its own name for the one in use
int peer_channels(const Peer *peer);

// Copies a mono sound at the peer's rate. Returns its number, counting from 0, or -1 on failure.
int peer_add_buffer(Peer *peer, const float *samples, int frames);

// Loops a buffer from frame `offset`, at `pitch` semitones. False on failure.
bool peer_start(Peer *peer, int buffer, int offset, float pitch, const float position[3]);

// Moves the first `count` sources, in the order of their starts, as one update. `positions` holds
// X, Y and Z for each.
void peer_move_sources(Peer *peer, const float *positions, int count);
void peer_move_listener(Peer *peer, const float position[3], const float forward[3],
                        const float up[3]);

// The next `frames`, up to PEER_PERIOD_MAX. They are interleaved, and valid until the next call.
const float *peer_render(Peer *peer, int frames);
