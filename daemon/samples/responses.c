#include "daemon/samples/responses.h"

#include "daemon/samples/sound_file.h"
#include "protocol/error.h"

static bool is_short_enough(SoundFile *file, size_t bytes G_GNUC_UNUSED)
{
    return file->sample.frames <= (Frame)RESPONSE_SECONDS_MAX * file->rate;
}

static Response *convert(SoundFile *file, GError **error)
{
    Sample *sample = &file->sample;
    // At a higher rate there are more taps to the second, and each must weigh less.
    for (Frame i = 0; i < sample->channels * sample->frames; i++)
        sample->held[i] *= (float)file->file_rate / (float)file->rate;
    Response *response = response_new(sample->held, sample->channels, (int)sample->frames);
    if (response)
        response->is_fuma = sample->b_format == B_FORMAT_FUMA;
    return response ? response : refuse_null(error, "%s: there is not enough memory", file->path);
}

Response *response_load(const char *path, int rate, GError **error)
{
    SoundFile file = {.path = (char *)path, .mode = STREAM_NO, .rate = rate, .stands_alone = true};
    g_autofree char *flaw = NULL;
    g_autoptr(GError) fault = NULL;
    Response *response = NULL;
    bool is_loaded = sound_file_load(&file, is_short_enough, &flaw, &fault);
    if (is_loaded)
        response = convert(&file, error);
    else if (fault && is_short_enough(&file, 0))
        g_propagate_error(error, g_steal_pointer(&fault));
    else
        (void)refuse(error, "%s lasts %.7g s, and an impulse response may last %d s; cut it short",
                     path, (double)file.sample.frames / rate, RESPONSE_SECONDS_MAX);
    if (is_loaded)
        sound_file_unload(&file);
    return response;
}
