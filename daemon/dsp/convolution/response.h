// An impulse response, cut up for convolution. It never changes, so any threads may share it.
//
// Its *head* is applied frame by frame, which is why there is no latency. The rest lies in two
// *tiers* of equal parts, kept as spectra: short parts first, and long, cheaper ones behind.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { RESPONSE_HEAD = 256, RESPONSE_TIERS = 2, RESPONSE_SECONDS_MAX = 30 };

typedef struct {
    int length; // of a part, in frames
    int wait;   // how many such lengths into the response the first part begins
    int parts;
    float *roots;   // for transforms of this length
    float *spectra; // of each channel, and within that of each part
} ResponseTier;

typedef struct Response {
    int channels, frames;
    float *heads; // of each channel
    ResponseTier tiers[RESPONSE_TIERS];
    bool is_fuma; // it is a Furse-Malham field
} Response;

// `taps` has each channel in turn. NULL if there is not enough memory.
Response *response_new(const float *taps, int channels, int frames);
Response *response_ref(Response *response);
void response_unref(Response *response);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Response, response_unref)

static inline const float *response_spectrum(const ResponseTier *tier, int channel, int part)
{
    return tier->spectra + ((size_t)channel * tier->parts + part) * 2 * tier->length;
}
