#include "daemon/host/files/tape_playback.h"

#include <math.h>
#include <sndfile.h>

#include "protocol/text/paths.h"

struct Playback {
    SNDFILE *file;
    SF_INFO info;
    Frame place;
    Playback *next; // the file of the inputs after these
};

static Playback *open_file(const char *path, int rate, GError **error)
{
    Playback playback = {0};
    playback.file = sf_open(path, SFM_READ, &playback.info);
    if (!playback.file)
        return refuse_null(error, "%s: cannot read these inputs: %s", path, sf_strerror(NULL));
    if (playback.info.samplerate == rate)
        return g_memdup2(&playback, sizeof playback);
    sf_close(playback.file);
    return refuse_null(error, "%s: these inputs need --rate %d", path, playback.info.samplerate);
}

Playback *playback_open(const char *score_path, int rate, GError **error)
{
    Playback *playback = NULL, **last = &playback;
    for (int first = 0;; first += (*last)->info.channels, last = &(*last)->next) {
        g_autofree char *path = path_of_inputs(score_path, first);
        if (first && !g_file_test(path, G_FILE_TEST_EXISTS))
            return playback;
        *last = open_file(path, rate, error);
        if (!*last) {
            g_clear_pointer(&playback, playback_close);
            return NULL;
        }
    }
}

void playback_close(Playback *playback)
{
    if (playback->next)
        playback_close(playback->next);
    sf_close(playback->file);
    g_free(playback);
}

Frame playback_frames(const Playback *playback)
{
    Frame frames = 0;
    for (; playback; playback = playback->next)
        frames = MAX(frames, playback->info.frames);
    return frames;
}

// A recording stops wherever the inputs had got to, which would click.
static float gain_at(const Playback *playback, Frame place)
{
    const double fade_seconds = 0.02;
    double left = (double)(playback->info.frames - place) / playback->info.samplerate;
    return left < fade_seconds ? (float)pow(sin(M_PI_2 * left / fade_seconds), 2) : 1;
}

void playback_read(Playback *playback, float *const *inputs, int channels, int frames)
{
    int recorded = playback->info.channels;
    g_autofree float *audio = g_new0(float, recorded *frames);
    sf_readf_float(playback->file, audio, frames);
    for (int i = 0; i < frames; i++) {
        float gain = gain_at(playback, playback->place++);
        for (int channel = 0; channel < channels; channel++)
            inputs[channel][i] = channel < recorded ? audio[i * recorded + channel] * gain : 0;
    }
    if (playback->next && channels > recorded)
        playback_read(playback->next, inputs + recorded, channels - recorded, frames);
}
