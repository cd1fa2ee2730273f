#include "daemon/dsp/convolution/response.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"
#include "daemon/dsp/convolution/transform.h"

// The long parts wait a length more than they must, so that their work can be spread over one.
enum { LONG_PART = 4096, LONG_WAIT = 2 };

static bool fill_tier(ResponseTier *tier, const float *taps, int channels, int frames, int end)
{
    int length = tier->length, first = tier->wait * length;
    tier->parts = (MAX(end - first, 0) + length - 1) / length;
    tier->spectra = memory_resident((size_t)channels * tier->parts, 2 * length * sizeof(float));
    tier->roots = transform_roots(length);
    bool has_memory = tier->spectra && tier->roots;
    for (int channel = 0; has_memory && channel < channels; channel++) {
        for (int part = 0; part < tier->parts; part++) {
            float *spectrum = (float *)response_spectrum(tier, channel, part);
            int from = first + part * length;
            for (int i = 0; i < MIN(length, end - from); i++)
                spectrum[i] = taps[(size_t)channel * frames + from + i] / (float)length;
            transform_kernels_baseline.forward(tier->roots, spectrum, length);
        }
    }
    return has_memory;
}

Response *response_new(const float *taps, int channels, int frames)
{
    g_autoptr(Response) response = g_atomic_rc_box_new(Response);
    *response =
        (Response){channels, frames, memory_resident(channels, RESPONSE_HEAD * sizeof(float)),
                   .tiers = {{RESPONSE_HEAD, 1}, {LONG_PART, LONG_WAIT}}};
    if (!response->heads ||
        !fill_tier(&response->tiers[0], taps, channels, frames,
                   MIN(frames, LONG_WAIT * LONG_PART)) ||
        !fill_tier(&response->tiers[1], taps, channels, frames, frames))
        return NULL;
    for (int channel = 0; channel < channels; channel++)
        memcpy(response->heads + channel * RESPONSE_HEAD, taps + (size_t)channel * frames,
               MIN(frames, RESPONSE_HEAD) * sizeof(float));
    return g_steal_pointer(&response);
}

Response *response_ref(Response *response)
{
    return g_atomic_rc_box_acquire(response);
}

static void clear(void *data)
{
    Response *response = data;
    free(response->heads);
    for (int i = 0; i < RESPONSE_TIERS; i++) {
        free(response->tiers[i].roots);
        free(response->tiers[i].spectra);
    }
}

void response_unref(Response *response)
{
    if (response)
        g_atomic_rc_box_release_full(response, clear);
}
