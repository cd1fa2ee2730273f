// A reverb from a measured response: one input, and an output for each channel of the response.
//
// Only hall_new() and hall_free() are unfit for the audio thread.
#pragma once

#include "daemon/dsp/convolution/response.h"
#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/simd.h"
#include "daemon/dsp/panning/bed.h"

enum { HALL_CHANNELS_MAX = HARMONICS_MAX };

typedef struct Hall Hall;

// What the channels of a response are taken to be. It has none if the response is no hall's.
Bed hall_bed(const Response *response);

// NULL if there is not enough memory.
Hall *hall_new(Response *response, int rate, SimdLevel level);
void hall_free(Hall *hall);

const Response *hall_response(const Hall *hall);

// See convolver_take_tail().
void hall_take_tail(Hall *hall, Hall *from);

// These are as for a Reverb, but that hall_run() overwrites its outputs.
void hall_reset(Hall *hall);
void hall_aim(Hall *hall, float predelay);
void hall_run(Hall *hall, const float *in, float *const *out, Block block);
bool hall_is_idle(const Hall *hall);
