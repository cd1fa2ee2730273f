// From measured responses to short filters at the server's rate.
//
// What all directions have in common is divided out (diffuse-field equalisation). That is the
// measuring loudspeaker, with its missing bass, and an ear canal, which the listener already has.
// It changes no difference between the ears at any frequency.
#pragma once

#include "daemon/dsp/binaural/sofa.h"

typedef struct {
    Vec3 direction;
    float filters[EARS * HRTF_TAPS_MAX]; // the left ear's `taps`, and then at once the right's
    double lag;                          // frames by which the left ear is later
} EarPair;

// One pair for each measurement. Release them with g_free().
EarPair *hrtf_design(const Sofa *sofa, int rate, int taps);

// The power at both ears together, for pink noise of power 1.
double hrtf_loudness(const float *filters, int taps, int rate);
