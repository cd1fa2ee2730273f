// The channels that a render writes: those of its first scene's outputs. Each track follows the
// output of its name through reloads, and is silent while there is none. Each has its output's
// latency taken out, though that changes.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/model/scene.h"

typedef struct Tracks Tracks;

// An engine, with the segment that it has just mixed.
typedef struct {
    Engine *engine;
    const Scene *scene;
    float *audio; // each channel in turn
} Mixdown;

Tracks *tracks_new(const Scene *first, int segment);
void tracks_free(Tracks *tracks);

// False if one of the tracks would change its number of channels.
bool tracks_suit(const Tracks *tracks, const Scene *scene);

// Adds the sum of those as the next segment. A track has the latency of the last with its output.
void tracks_add(Tracks *tracks, const Mixdown *mixdowns, int count);

// Points at what comes next in each channel, and returns its frames: at most a segment, and 0 until
// more has been added. It lasts until the next call.
int tracks_take(Tracks *tracks, const float **channels);
int tracks_channels(const Tracks *tracks);
