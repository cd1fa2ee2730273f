// measure FILE CHANNEL WHAT
//
// Prints one figure of a sound file's channel, counted from 1. WHAT is a frequency, for that sine's
// amplitude; `energy`, in dB relative to a second at full scale; `length`, the seconds from the
// first sample above -80 dBFS to the last; `onsets`, the frames between each leaving of silence and
// the next; or `click`, the peak above 2 kHz in dBFS.

#include <glib.h>
#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/signal.h"

static double length_of(const float *signal, int frames)
{
    int first = 0;
    while (first < frames && fabsf(signal[first]) < 1e-4F)
        first++;
    while (frames > first && fabsf(signal[frames - 1]) < 1e-4F)
        frames--;
    return frames - first;
}

static void print_onsets(const float *signal, int frames)
{
    for (int i = 1, last = 0; i < frames; i++) {
        if (signal[i - 1] != 0 || signal[i] == 0)
            continue;
        if (last)
            printf("%d\n", i - last);
        last = i;
    }
}

int main(int argc, char **argv)
{
    SF_INFO info = {0};
    SNDFILE *file = argc == 4 ? sf_open(argv[1], SFM_READ, &info) : NULL;
    if (!file)
        return 1;
    g_autofree float *signal = g_new(float, info.frames *info.channels);
    int frames = (int)sf_readf_float(file, signal, info.frames), rate = info.samplerate;
    sf_close(file);
    for (long i = 0, channel = strtol(argv[2], NULL, 10) - 1; i < frames; i++)
        signal[i] = signal[i * info.channels + channel];

    if (!strcmp(argv[3], "energy"))
        printf("%g\n", decibels(signal_rms(signal, frames) * sqrt((double)frames / rate)));
    else if (!strcmp(argv[3], "length"))
        printf("%g\n", length_of(signal, frames) / rate);
    else if (!strcmp(argv[3], "click"))
        printf("%g\n", signal_click_db(signal, frames, rate));
    else if (!strcmp(argv[3], "onsets"))
        print_onsets(signal, frames);
    else // past the first tenth, in which a recorder's feed is still on its way
        printf("%g\n", signal_tone(signal + frames / 10, frames - frames / 10,
                                   g_ascii_strtod(argv[3], NULL) / rate)
                           .amplitude);
    return 0;
}
