// synth FOLDER: writes the sounds that the examples play.

#include <glib.h>
#include <math.h>
#include <sndfile.h>
#include <stdbool.h>
#include <stdio.h>

#include "config/synth/recipes.h"

// Each sound is as loud as this, unless its peak would then be too high.
static const double RMS = 0.1, PEAK = 0.7;

typedef struct {
    const char *name;
    Clip (*make)(void);
    unsigned channels; // each is a take of its own, which makes a wide bed
} Recipe;

static const Recipe RECIPES[] = {
    {"rain", rain, 2},
    {"wind", wind, 2},
    {"leaves", leaves, 2},
    {"drips", drips, 2},
    {"fire", fire, 1},
    {"stream", stream, 1},
    {"thunder", thunder, 1},
    {"birds/1", bird, 1},
    {"birds/2", bird, 1},
    {"birds/3", bird, 1},
    {"birds/4", bird, 1},
    {"crowd", crowd, 1},
    {"room", room, 2},
    {"engine", engine_at_1200, 1},
    {"steps/1", footstep, 1},
    {"steps/2", footstep, 1},
    {"steps/3", footstep, 1},
    {"steps/4", footstep, 1},
    {"door", door, 1},
    {"bell", bell, 1},
    {"radio", radio, 1},
    {"organ", organ, 1},
    {"blip", blip, 1},
    {"music/sneak", sneak, 1},
    {"music/chase", chase, 1},
    {"music/intro", intro, 1},
    {"music/charge", charge, 1},
    {"car/low", engine_at_1200, 1},
    {"car/middle", engine_at_3000, 1},
    {"car/high", engine_at_6000, 1},
    {"boards/1", board_step, 1},
    {"boards/2", board_step, 1},
    {"boards/3", board_step, 1},
    {"gun/1", shot, 1},
    {"gun/2", shot, 1},
    {"gun/3", shot, 1},
    {"gun/echo", shot_echo, 1},
    {"lines/1", line, 1},
    {"lines/2", line, 1},
    {"lines/3", line, 1},
    {"lines/shout", shout, 1},
};

static double levelling_gain(Clip clip)
{
    double energy = 0, peak = 0;
    for (int i = 0; i < clip.frames; i++) {
        energy += clip.samples[i] * clip.samples[i];
        peak = MAX(peak, fabsf(clip.samples[i]));
    }
    return fmin(RMS / sqrt(energy / clip.frames), PEAK / peak);
}

// Interleaved, for g_free().
static short *cook(const Recipe *recipe, int *frames)
{
    short *samples = NULL;
    for (unsigned channel = 0; channel < recipe->channels; channel++) {
        Clip clip = recipe->make();
        double gain = G_MAXSHORT * levelling_gain(clip);
        samples = samples ? samples : g_new(short, clip.frames * recipe->channels);
        for (int i = 0; i < clip.frames; i++)
            samples[i * recipe->channels + channel] = (short)lrint(clip.samples[i] * gain);
        *frames = clip.frames;
        g_free(clip.samples);
    }
    return samples;
}

static bool write_sound(const Recipe *recipe, const char *root)
{
    g_autofree char *path = g_strdup_printf("%s/%s.wav", root, recipe->name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    int frames = 0;
    g_autofree short *samples = cook(recipe, &frames);
    SF_INFO info = {0, RATE, recipe->channels, SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    bool is_written = file && sf_writef_short(file, samples, frames) == frames;
    if (!is_written)
        fprintf(stderr, "cannot write %s: %s\n", path, sf_strerror(file));
    return file && sf_close(file) == 0 && is_written;
}

int main(int count, char **arguments)
{
    if (count != 2) {
        fputs("usage: synth FOLDER\n", stderr);
        return 2;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(RECIPES); i++)
        if (!write_sound(&RECIPES[i], arguments[1]))
            return 1;
    return 0;
}
