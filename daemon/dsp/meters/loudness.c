#include "daemon/dsp/meters/loudness.h"

#include <ebur128.h>
#include <math.h>

#include "daemon/dsp/kernels/block.h"
#include "protocol/error.h"

struct Loudness {
    ebur128_state *state;
    float frames[BLOCK_MAX * LOUDNESS_CHANNELS_MAX];
};

// The standard adds 1.5 dB to a speaker that is 60 to 120 degrees to the side, and under 30 up. Of
// a sound field, only the omnidirectional part counts. An LFE does not, but a subwoofer has the
// other speakers' lows.
static int weighting_of(const Rig *rig, int channel)
{
    if (layout_is_ambix(rig->layout))
        return channel == 0 ? EBUR128_CENTER : EBUR128_UNUSED;
    if (rig->channels[channel].role == ROLE_LFE)
        return rig->has_subwoofer ? EBUR128_CENTER : EBUR128_UNUSED;
    Vec3 way = rig->channels[channel].direction;
    double degrees_off_side = fabs(atan2(way.z, fabs(way.x))) * 180 / M_PI;
    bool is_beside =
        rig->count > 2 && !rig->dbap && degrees_off_side < 30.01 && fabs(way.y) < 0.499;
    return is_beside ? EBUR128_LEFT_SURROUND : EBUR128_CENTER;
}

bool loudness_check_channels(int channels, GError **error)
{
    return channels <= LOUDNESS_CHANNELS_MAX ||
           refuse(error, "loudness is measured on at most %d channels, and the output has %d",
                  LOUDNESS_CHANNELS_MAX, channels);
}

Loudness *loudness_new(const Rig *rig, int rate, GError **error)
{
    if (!loudness_check_channels(rig->count, error))
        return NULL;
    ebur128_state *state = ebur128_init(rig->count, rate,
                                        EBUR128_MODE_S | EBUR128_MODE_I | EBUR128_MODE_TRUE_PEAK |
                                            EBUR128_MODE_HISTOGRAM);
    if (!state)
        return refuse_null(error, "there is not enough memory to measure loudness");
    for (int channel = 0; channel < rig->count; channel++)
        ebur128_set_channel(state, channel, weighting_of(rig, channel));
    Loudness *loudness = g_new(Loudness, 1);
    loudness->state = state;
    return loudness;
}

void loudness_free(Loudness *loudness)
{
    if (loudness)
        ebur128_destroy(&loudness->state);
    g_free(loudness);
}

void loudness_add(Loudness *loudness, const float *const *channels, int frames)
{
    int count = (int)loudness->state->channels;
    for (int at = 0; at < frames; at += BLOCK_MAX) {
        int length = MIN(frames - at, BLOCK_MAX);
        for (int channel = 0; channel < count; channel++)
            for (int i = 0; i < length; i++)
                loudness->frames[i * count + channel] = channels[channel][at + i];
        ebur128_add_frames_float(loudness->state, loudness->frames, length);
    }
}

LoudnessReading loudness_read(Loudness *loudness)
{
    LoudnessReading reading = {0};
    ebur128_loudness_momentary(loudness->state, &reading.momentary);
    ebur128_loudness_shortterm(loudness->state, &reading.short_term);
    ebur128_loudness_global(loudness->state, &reading.integrated);
    for (unsigned channel = 0; channel < loudness->state->channels; channel++) {
        double peak = 0;
        ebur128_true_peak(loudness->state, channel, &peak);
        reading.true_peak = fmax(reading.true_peak, peak);
    }
    return (LoudnessReading){fmax(reading.momentary, LOUDNESS_FLOOR),
                             fmax(reading.short_term, LOUDNESS_FLOOR),
                             fmax(reading.integrated, LOUDNESS_FLOOR),
                             fmax(20 * log10(reading.true_peak), LOUDNESS_FLOOR)};
}
