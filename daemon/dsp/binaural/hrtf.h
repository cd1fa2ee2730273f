// A head's response in every direction, as a short minimum-phase filter for each ear and a delay
// between them. Such filters all begin at once, so blending them makes no comb.
#pragma once

#include <glib.h>

#include "daemon/dsp/binaural/ears.h"
#include "daemon/dsp/binaural/near_field.h"
#include "daemon/dsp/kernels/simd.h"
#include "daemon/dsp/panning/ambisonics.h"
#include "daemon/dsp/panning/cubemap.h"

enum {
    HRTF_DELAY_MAX = 320, // frames
    HRTF_SIDE = 24,       // of the cube map: nodes are at most 4.8 degrees apart
    HRTF_BLENDED = 4,
};

typedef struct {
    SimdLevel simd;
    int taps;
    int reach;      // a multiple of 16, and at least 6 frames more than any lag
    float *filters; // for each node, the left ear's taps and then the right's
    float *lags;    // for each node, the frames by which the left ear is later than the right
    int field_taps;
    float *field_filters; // see hrtf_field.h
    NearField *near;
} Hrtf;

// A pair of filters, as a recipe: it is far smaller than the taps.
typedef struct {
    int nodes[HRTF_BLENDED];
    float weights[HRTF_BLENDED];
    float plain;               // the gain of the unfiltered sound
    float nearness, rightward; // as for near_field_shape(), which applies if the first is above 1
} HrtfBlend;

// From a SOFA file; NULL means the one that libmysofa installs.
Hrtf *hrtf_load(const char *path, int rate, SimdLevel simd, GError **error);
void hrtf_free(Hrtf *hrtf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hrtf, hrtf_free)

enum { HRTF_NODES = CUBE_FACES * (HRTF_SIDE + 1) * (HRTF_SIDE + 1) };

static inline int hrtf_node(int face, int row, int column)
{
    return (face * (HRTF_SIDE + 1) + row) * (HRTF_SIDE + 1) + column;
}

static inline float *hrtf_filters(const Hrtf *hrtf, int node)
{
    return hrtf->filters + node * EARS * hrtf->taps;
}

static inline float *hrtf_field_filters(const Hrtf *hrtf, int index)
{
    return hrtf->field_filters + index * EARS * hrtf->field_taps;
}

// Real-time.
HrtfBlend hrtf_point(const Hrtf *hrtf, const float direction[3], float spread, float *lag);
