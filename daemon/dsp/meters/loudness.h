// Loudness and true peak by ITU-R BS.1770, from libebur128. It is too slow for the audio thread.
#pragma once

#include "daemon/dsp/panning/rig.h"

enum { LOUDNESS_CHANNELS_MAX = 64 };

// What is silent reads this, in LUFS or dBTP.
#define LOUDNESS_FLOOR (-96.0)

typedef struct {
    double momentary, short_term, integrated; // LUFS
    double true_peak;                         // dBTP, the highest so far
} LoudnessReading;

typedef struct Loudness Loudness;

// Its memory does not grow with time.
Loudness *loudness_new(const Rig *rig, int rate, GError **error);
void loudness_free(Loudness *loudness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loudness, loudness_free)

bool loudness_check_channels(int channels, GError **error);

void loudness_add(Loudness *loudness, const float *const *channels, int frames);
LoudnessReading loudness_read(Loudness *loudness);
