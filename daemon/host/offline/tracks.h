// The channels that a render writes: those of its first scene's outputs. Each track follows the
// output of its name through reloads, and is silent while there is none.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/model/scene.h"

typedef struct Tracks Tracks;

Tracks *tracks_new(const Scene *first, int segment);
void tracks_free(Tracks *tracks);

// False if one of the tracks would change its number of channels.
bool tracks_suit(const Tracks *tracks, const Scene *scene);
void tracks_follow(Tracks *tracks, const Scene *scene);

// Once, before the first segment: makes all as late as the latest, and returns that latency.
int tracks_align(Tracks *tracks, const Engine *engine);

// `audio` has a segment of each of the engine's channels, and may be changed. Points at a segment
// of each channel to write, and returns their number.
int tracks_gather(Tracks *tracks, float *audio, const float **channels);
