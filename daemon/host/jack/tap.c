#include "daemon/host/jack/tap.h"

#include <glib.h>
#include <string.h>

// Two of JACK's longest periods.
enum { CAPACITY_FRAMES = 16384 };

static void copy(Tap *tap, float *const *channels, int frames)
{
    float *frame;
    for (int i = 0; i < frames && (frame = queue_stage(&tap->frames)); i++)
        for (int channel = 0; channel < tap->channels; channel++)
            frame[channel] = channels[channel][i];
    queue_publish(&tap->frames);
}

void tap_capture(Tap *tap, float *const *channels, int count, int frames) REALTIME
{
    if (!tap->is_on)
        return;
    tap->is_capturing = true;
    if (tap->is_on && tap->channels == count) // tap_clear() may have come in between
        copy(tap, channels, frames);
    tap->is_capturing = false;
}

bool tap_turn_on(Tap *tap, int channels)
{
    if (tap->is_on)
        return true;
    if (!tap->channels) {
        if (!queue_init(&tap->frames, channels * sizeof(float), CAPACITY_FRAMES))
            return false;
        tap->channels = channels;
    }
    while (queue_front(&tap->frames))
        queue_pop(&tap->frames);
    tap->is_on = true;
    return true;
}

void tap_turn_off(Tap *tap)
{
    tap->is_on = false;
}

void tap_clear(Tap *tap)
{
    tap->is_on = false;
    while (tap->is_capturing)
        g_usleep(100);
    if (tap->channels)
        queue_clear(&tap->frames);
    tap->channels = 0;
}

int tap_read(Tap *tap, float *out, int frames)
{
    int count = 0;
    for (const float *frame; count < frames && (frame = queue_front(&tap->frames)); count++) {
        memcpy(out + (size_t)count * tap->channels, frame, tap->frames.item_size);
        queue_pop(&tap->frames);
    }
    return count;
}
