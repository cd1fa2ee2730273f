#include "daemon/host/files/tape_playback.h"

#include <sndfile.h>

struct Playback {
    SNDFILE *file;
    SF_INFO info;
};

Playback *playback_open(const char *path, int rate, GError **error)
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

void playback_close(Playback *playback)
{
    sf_close(playback->file);
    g_free(playback);
}

Frame playback_frames(const Playback *playback)
{
    return playback->info.frames;
}

void playback_read(Playback *playback, float *const *inputs, int channels, int frames)
{
    int recorded = playback->info.channels;
    g_autofree float *audio = g_new0(float, recorded *frames);
    sf_readf_float(playback->file, audio, frames);
    for (int channel = 0; channel < channels; channel++)
        for (int i = 0; i < frames; i++)
            inputs[channel][i] = channel < recorded ? audio[i * recorded + channel] : 0;
}
