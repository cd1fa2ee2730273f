// One channel of sound, as two ears hear it. All of this is real-time.
//
// Each ear's filter crossfades to a new one as the sound moves, and the far ear's delay
// slides along a spline.
#pragma once

#include <stdalign.h>

#include "daemon/base/queue.h"
#include "daemon/dsp/binaural/hrtf.h"
#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/spline.h"
#include "daemon/dsp/panning/panner.h"

enum { BINAURAL_LATENCY = 2 }; // frames, which the fractional delay needs for looking ahead

// Two filters cost twice one, so a small step takes only a part of the segment. Each value is how
// many such crossfades a segment would hold.
typedef enum {
    BINAURAL_STILL,
    BINAURAL_LEAPING = 1,
    BINAURAL_DRIFTING = 4,
} BinauralMotion;

typedef union {
    HrtfBlend point;
    Harmonics field; // of the field filters
} BinauralRecipe;

typedef struct {
    BinauralRecipe from, to;
    Spline delays[EARS];
    float heading[HARMONICS_EACH_MAX]; // what `to` was made for, to tell how far the next aim is
    BinauralMotion motion;
    int8_t patience; // the segments for which `to` may yet stand for an aim that is close to it
    bool is_field;
    // The input's last `taps` frames, then each filter's last `reach`. The rest is never touched.
    alignas(CACHE_LINE) float history[FIELD_TAPS_MAX + EARS * HRTF_DELAY_MAX];
} Binaural;

static inline int binaural_taps(const Binaural *binaural, const Hrtf *hrtf)
{
    return binaural->is_field ? hrtf->field_taps : hrtf->taps;
}

// Starts to fetch the filters that the next run will blend. The Binaural itself must be at hand.
static inline __attribute__((always_inline)) void binaural_prefetch(const Binaural *binaural,
                                                                    const Hrtf *hrtf)
{
    for (int node = 0; !binaural->is_field && node < HRTF_BLENDED; node++)
        for (int tap = 0; tap < EARS * hrtf->taps; tap += CACHE_LINE / sizeof(float))
            __builtin_prefetch(hrtf_filters(hrtf, binaural->to.point.nodes[node]) + tap);
}

// The bytes of a Binaural that this head ever touches, so that many can lie close together.
size_t binaural_size(const Hrtf *hrtf);

// A reset forgets the past and starts at the aim. An aim begins the next segment.
void binaural_reset(Binaural *binaural, const Hrtf *hrtf, const Aim *aim);
void binaural_aim(Binaural *binaural, const Hrtf *hrtf, const Aim *aim);

// The same for a channel of a bed, which keeps its kind from one reset to the next. A field has
// filters of its own, and any other is heard through virtual speakers. See
// panner_bed_is_binaural().
void binaural_reset_bed(Binaural *binaural, const Hrtf *hrtf, Bed bed, int channel,
                        const Basis *listener);
void binaural_aim_bed(Binaural *binaural, const Hrtf *hrtf, Bed bed, int channel,
                      const Basis *listener);

// Overwrites `left` and `right`, either of which may be `in`. Each points to the block's first
// frame.
void binaural_run(Binaural *binaural, const Hrtf *hrtf, const float *in, float *left, float *right,
                  Block block);

typedef struct {
    typeof(binaural_run) *run;
} BinauralKernels;

SIMD_DECLARE(BinauralKernels, binaural_kernels);
