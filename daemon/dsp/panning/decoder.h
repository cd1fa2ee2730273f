// From an ambisonic field to any rig.
#pragma once

#include "daemon/dsp/panning/ambisonics.h"
#include "daemon/dsp/panning/rig.h"

// On speakers a plane wave has, over all directions, a mean power of 1.
typedef struct {
    float gains[HARMONICS_MAX][SPEAKERS_MAX];
    float levels[SPEAKERS_MAX]; // each speaker's RMS gain, over those directions
} FieldDecoder;

// Headphones count as stereo.
void field_decoder_design(FieldDecoder *decoder, const Rig *rig, int order);
