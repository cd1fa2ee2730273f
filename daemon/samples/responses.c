#include "daemon/samples/responses.h"

#include <math.h>

#include "daemon/samples/sound_file.h"
#include "protocol/error.h"

static bool is_short_enough(SoundFile *file, size_t bytes G_GNUC_UNUSED)
{
    return file->sample.frames <= (Frame)RESPONSE_SECONDS_MAX * file->rate;
}

// What the taps multiply the power of noise by. The noise falls off above 2 kHz, as most sound
// does, so the sample rate hardly matters.
static double power_of(const float *taps, Frame frames, int rate)
{
    double pole = exp(-2 * M_PI * 2000 / rate), smoothed = 0, sum = 0;
    for (Frame i = 0; i < frames; i++) {
        smoothed = taps[i] + pole * smoothed;
        sum += smoothed * smoothed;
    }
    return sum * (1 - pole * pole) + pow(smoothed * pole, 2);
}

// That of its loudest channel. In a field that is the first, which Furse-Malham stores 3 dB down.
// A stereo hall plays all of its input through both.
static double gain_of(const Sample *sample, ResponseWishes wishes, int rate)
{
    if (wishes.is_fuma)
        return sqrt(2 * power_of(sample->held, sample->frames, rate));
    double most = 0, sum = 0;
    for (int channel = 0; channel < sample->channels; channel++) {
        double power = power_of(sample->held + channel * sample->frames, sample->frames, rate);
        most = fmax(most, power);
        sum += power;
    }
    return sqrt(wishes.is_hall && sample->channels == 2 ? sum : most);
}

static Response *convert(SoundFile *file, ResponseWishes wishes, GError **error)
{
    Sample *sample = &file->sample;
    wishes.is_fuma |= sample->b_format == B_FORMAT_FUMA;
    double gain = gain_of(sample, wishes, file->rate);
    // At a higher rate there are more taps to the second, and each must weigh less.
    double scale = (double)file->file_rate / file->rate;
    if (20 * log10(gain * scale) > wishes.most_db)
        scale = 1 / gain;
    for (Frame i = 0; i < sample->channels * sample->frames; i++)
        sample->held[i] = (float)(sample->held[i] * scale);
    Response *response = response_new(sample->held, sample->channels, (int)sample->frames);
    if (response)
        response->is_fuma = wishes.is_fuma;
    return response ? response : refuse_null(error, "%s: there is not enough memory", file->path);
}

Response *response_load(const char *path, int rate, ResponseWishes wishes, GError **error)
{
    SoundFile file = {.path = (char *)path, .mode = STREAM_NO, .rate = rate, .stands_alone = true};
    g_autofree char *flaw = NULL;
    g_autoptr(GError) fault = NULL;
    Response *response = NULL;
    bool is_loaded = sound_file_load(&file, is_short_enough, &flaw, &fault);
    if (is_loaded)
        response = convert(&file, wishes, error);
    else if (fault && is_short_enough(&file, 0))
        g_propagate_error(error, g_steal_pointer(&fault));
    else
        (void)refuse(error, "%s lasts %.7g s, and an impulse response may last %d s; cut it short",
                     path, (double)file.sample.frames / rate, RESPONSE_SECONDS_MAX);
    if (is_loaded)
        sound_file_unload(&file);
    return response;
}
