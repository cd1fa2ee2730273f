// Beds: sounds with no position, whose channels go to the output's by what they are for.
#pragma once

#include "daemon/dsp/panning/ambisonics.h"
#include "daemon/dsp/panning/rig.h"

typedef enum {
    BED_DIRECT,      // each channel to its own speaker, or folded down
    BED_SURROUNDING, // as direct, but mono and stereo fill a larger rig
    BED_LISTED,      // each channel to the speaker that the scene names for it
    BED_AMBIX,       // a field that stays put as the listener turns
    BED_FUMA,        // the same, in Furse and Malham's order and scale
} BedKind;

// What a file's channels are taken to be.
typedef struct {
    uint32_t mask; // its speakers; with 0, the output's own in order, or else a ring
    uint8_t kind, channels;
    uint8_t order;   // of a field; any higher orders that it has are left out
    bool has_no_lfe; // the channel that the mask calls so is one more centre
} Bed;

// What a file is if only its number of channels is known. `kind` is not BED_LISTED.
Bed bed_usual(BedKind kind, int channels);

static inline bool bed_equal(Bed a, Bed b)
{
    return a.mask == b.mask && a.kind == b.kind && a.channels == b.channels && a.order == b.order &&
           a.has_no_lfe == b.has_no_lfe;
}

static inline bool bed_is_field(Bed bed)
{
    return bed.kind == BED_AMBIX || bed.kind == BED_FUMA;
}

// All below is real-time.

// The speaker that a channel is meant for, in a bed that is no field.
Channel bed_channel(Bed bed, int channel);
// What a channel of a field adds to the one that the listener hears.
Harmonics bed_harmonics(Bed bed, int channel, const Basis *listener);

// For a bed that is no field. It is slower than a table. Headphones count as stereo.
void bed_route(const Rig *rig, Bed bed, int channel, float *gains);

// A channel's share of its file's mono downmix.
float bed_mono_share(Bed bed, int channel);
