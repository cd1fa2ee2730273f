// measure FILE CHANNEL WHAT [OTHER]
//
// Prints a figure of a sound file's channel, counted from 1. WHAT is one of these:
//
//   a frequency  that sine's amplitude
//   energy       in dB relative to a second at full scale
//   length       the seconds from the first sample above -80 dBFS to the last
//   click        the peak above 2 kHz, in dBFS
//   impulses     the frame and value of each sample that is not 0
//   same         the seconds from its first sound for which it has OTHER's samples, and how many
//                seconds it goes on after that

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

static void print_impulses(const float *signal, int frames)
{
    for (int i = 0; i < frames; i++)
        if (signal[i] != 0)
            printf("%d %g\n", i, signal[i]);
}

// Exits if the file cannot be read.
static float *read_channel(const char *path, const char *number, int *frames, int *rate)
{
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    if (!file)
        exit(EXIT_FAILURE);
    float *signal = g_new(float, info.frames *info.channels);
    *frames = (int)sf_readf_float(file, signal, info.frames);
    *rate = info.samplerate;
    sf_close(file);
    for (long i = 0, channel = strtol(number, NULL, 10) - 1; i < *frames; i++)
        signal[i] = signal[i * info.channels + channel];
    return signal;
}

static int first_sound(const float *signal, int frames)
{
    int first = 0;
    while (first < frames && signal[first] == 0)
        first++;
    return first;
}

static void print_sameness(const float *signal, int frames, const char *path, const char *channel)
{
    int other_frames, rate;
    g_autofree float *other = read_channel(path, channel, &other_frames, &rate);
    int first = first_sound(signal, frames), end = first;
    for (int i = first_sound(other, other_frames); end < frames && i < other_frames; i++, end++)
        if (signal[end] != other[i])
            break;
    printf("%g %g\n", (double)(end - first) / rate, (double)(frames - end) / rate);
}

int main(int argc, char **argv)
{
    if (argc < 4 || argc != (strcmp(argv[3], "same") ? 4 : 5))
        return EXIT_FAILURE;
    int frames, rate;
    g_autofree float *signal = read_channel(argv[1], argv[2], &frames, &rate);

    if (!strcmp(argv[3], "energy"))
        printf("%g\n", decibels(signal_rms(signal, frames) * sqrt((double)frames / rate)));
    else if (!strcmp(argv[3], "length"))
        printf("%g\n", length_of(signal, frames) / rate);
    else if (!strcmp(argv[3], "click"))
        printf("%g\n", signal_click_db(signal, frames, rate));
    else if (!strcmp(argv[3], "impulses"))
        print_impulses(signal, frames);
    else if (!strcmp(argv[3], "same"))
        print_sameness(signal, frames, argv[4], argv[2]);
    else // past the first tenth, in which a recorder's feed is still on its way
        printf("%g\n", signal_tone(signal + frames / 10, frames - frames / 10,
                                   g_ascii_strtod(argv[3], NULL) / rate)
                           .amplitude);
    return 0;
}
