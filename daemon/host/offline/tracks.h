// The channels that a render writes: those of its first scene's outputs. Each track follows the
// output of its name through reloads, and is silent while there is none. Each has its output's
// latency taken out, though that changes.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/model/scene.h"

typedef struct Tracks Tracks;

Tracks *tracks_new(const Scene *first, int segment);
void tracks_free(Tracks *tracks);

// False if one of the tracks would change its number of channels.
bool tracks_suit(const Tracks *tracks, const Scene *scene);
void tracks_follow(Tracks *tracks, const Scene *scene);

// `audio` has the segment that the engine has just mixed, of each of its channels.
void tracks_add(Tracks *tracks, const Engine *engine, const float *audio);

// Points at what comes next in each channel, and returns its frames: at most a segment, and 0 until
// more has been added. It lasts until the next call.
int tracks_take(Tracks *tracks, const float **channels);
int tracks_channels(const Tracks *tracks);
