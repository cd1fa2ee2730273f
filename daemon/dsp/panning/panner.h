// From a place to gains: all that the mixer knows of a layout.
//
// Directions are in the listener's frame: x is rightward, y upward and z forward. Each function
// that takes `gains` is real-time, and writes one for each channel. They keep power, and are
// continuous in the aim. On headphones they are the gains of the two ears that binaural_run()
// makes.
#pragma once

#include <stdint.h>

#include "daemon/dsp/panning/bed.h"
#include "daemon/dsp/panning/decoder.h"

typedef struct {
    float direction[3]; // unit
    float spread;       // from 0, a point, to 1, all round the listener
    Vec3 place;         // metres in the world; DBAP reads this and `size` instead of the above
    float size;         // metres
    float nearness;     // one over its distance in metres, or 0; only headphones read it
} Aim;

typedef struct {
    uint64_t bits[SPEAKERS_MAX / 64]; // empty means all
} SpeakerSet;

// Read it through the functions below.
typedef struct {
    bool is_stereo_law;
    float spread_radius; // metres: a sound that is nearer than this spreads round the listener
    Rig rig;
    const float *ring; // vbap_ring(), if points are panned by direction
    float *beds;       // bed_route() for each usual channel of each usual file
    float mono_shares[LAYOUT_FILE_CHANNELS_MAX + 1][LAYOUT_FILE_CHANNELS_MAX];
    FieldDecoder decoders[ORDER_MAX]; // from the first order up
} Panner;

// `custom` and `count` are as for rig_init(). Headphones and AmbiX ignore `is_dbap`.
Panner *panner_new(Layout layout, bool is_dbap, const SpeakerPlace *custom, int count,
                   GError **error);
void panner_free(Panner *panner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Panner, panner_free)

static inline int panner_channels(const Panner *panner)
{
    return panner->rig.count;
}

static inline const char *panner_channel_name(const Panner *panner, int channel)
{
    return panner->rig.names[channel];
}

static inline Vec3 panner_channel_place(const Panner *panner, int channel)
{
    return panner->rig.places[channel];
}

// A point that is panned again and again, and keeps its own `hint`.
static inline void panner_follow(const Panner *panner, const Aim *aim, PanHint *hint, float *gains)
{
    if (panner->is_stereo_law)
        rig_pan_stereo(aim->direction, aim->spread, gains);
    else if (panner->rig.dbap)
        dbap_pan(panner->rig.dbap, aim->place, aim->size, gains);
    else
        rig_pan(&panner->rig, aim->direction, aim->spread, hint, gains);
}

static inline void panner_point(const Panner *panner, const Aim *aim, float *gains)
{
    panner_follow(panner, aim, &(PanHint){0}, gains);
}

// One channel of a positioned file: a point in its mono downmix, opening into a bed as it spreads.
void panner_source(const Panner *panner, const Aim *aim, Bed bed, int channel,
                   const Basis *listener, float *gains);

// One channel of a sound with no position, but for a BED_LISTED. Only a field reads `listener`.
void panner_bed(const Panner *panner, Bed bed, int channel, const Basis *listener, float *gains);

// Whether a bed's channels go through binaural_run() first. If not, they are mixed as they are.
static inline bool panner_bed_is_binaural(const Panner *panner, Bed bed)
{
    return panner->rig.layout == LAYOUT_BINAURAL && bed.kind != BED_LISTED &&
           (bed_is_field(bed) || bed.channels > 2);
}

// Silences the speakers outside the set, and shares their power equally among those in it.
void panner_restrict(const Panner *panner, const SpeakerSet *set, float *gains);
// The same for what panner_bed() has given.
void panner_restrict_bed(const Panner *panner, const SpeakerSet *set, Bed bed, int channel,
                         float *gains);

static inline void speaker_set_add(SpeakerSet *set, int channel)
{
    set->bits[channel / 64] |= UINT64_C(1) << channel % 64;
}

static inline bool speaker_set_has(const SpeakerSet *set, int channel)
{
    return set->bits[channel / 64] >> channel % 64 & 1;
}
