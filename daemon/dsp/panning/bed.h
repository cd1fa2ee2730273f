// Beds: sounds with no position, whose channels go to the output's by what they are for.
#pragma once

#include "daemon/dsp/panning/ambisonics.h"
#include "daemon/dsp/panning/rig.h"

typedef enum {
    BED_DIRECT,      // each channel to its own speaker, or folded down
    BED_SURROUNDING, // as direct, but mono and stereo fill a larger rig
    BED_AMBIX,       // a first-order field that stays put as the listener turns
} BedKind;

// Real-time, but slower than a table. `kind` is not BED_AMBIX. Headphones count as stereo.
void bed_route(const Rig *rig, BedKind kind, int channel, int channels, float *gains);

// A channel's share of its file's mono downmix.
float bed_mono_share(int channel, int channels);

// The gains of each channel of a first-order field. On speakers a plane wave has, over all
// directions, a mean power of 1.
void bed_decoder(const Rig *rig, float decoder[FIRST_ORDER][SPEAKERS_MAX]);
