// Tunes. Notes are MIDI numbers, and 0 is a rest.

#include <glib.h>
#include <math.h>

#include "config/synth/recipes.h"

// The two stems are four bars at 120 beats a minute, over the same chords.
enum { BARS = 4, EIGHTHS = 8 * BARS };
static const double EIGHTH = 0.25;
static const int STEM_CHORDS[BARS][3] = {{57, 60, 64}, {53, 57, 60}, {50, 53, 57}, {52, 56, 59}};

static double hertz_of(int note)
{
    return 440 * exp2((note - 69) / 12.0);
}

// A plucked string: the higher a harmonic, the fainter and the shorter.
static void add_pluck(Clip clip, double at, int note, double gain, double decay, int harmonics)
{
    for (int n = 1; note && n <= harmonics; n++)
        add_tone(clip, at, (Tone){n * hertz_of(note), gain / n, 0.004, decay / sqrt(n)});
}

// A waltz, through a small loudspeaker.
Clip radio(void)
{
    static const int tune[] = {76, 79, 84, 83, 0,  79, 81, 77, 72, 76, 0, 79,
                               77, 81, 74, 76, 79, 72, 74, 77, 71, 72, 0, 0};
    static const int chords[][3] = {{48, 64, 67}, {43, 62, 67}, {41, 65, 69}, {48, 64, 67},
                                    {50, 65, 69}, {48, 64, 67}, {43, 62, 65}, {48, 64, 67}};
    const double beat = 0.4;
    Clip clip = clip_new(24 * beat);
    for (int i = 0; i < 24; i++) {
        const int *chord = chords[i / 3];
        add_pluck(clip, i * beat, tune[i], 1, 1.8, 6);
        add_pluck(clip, i * beat, i % 3 ? 0 : chord[0], 1.1, 1.6, 6);
        for (int voice = 1; voice < 3 && i % 3; voice++)
            add_pluck(clip, i * beat, chord[voice], 0.3, 0.7, 5);
    }
    add_clip(clip, clip_of_noise(clip.seconds, BANDPASS, 3000, 0.5), 0.02);
    return filter(filter(clip, HIGHPASS, 200, 0.9), LOWPASS, 5000, 1);
}

Clip sneak(void)
{
    static const int tiptoe[] = {-1, -1, 2, -1, -1, 1, -1, 0};
    Clip clip = clip_new(EIGHTHS * EIGHTH);
    for (int i = 0; i < EIGHTHS; i++) {
        const int *chord = STEM_CHORDS[i / 8];
        if (i % 2 == 0)
            add_pluck(clip, i * EIGHTH, chord[i % 4 ? 2 : 0] - 12, i % 4 ? 0.6 : 1, 0.7, 4);
        if (tiptoe[i % 8] >= 0)
            add_pluck(clip, i * EIGHTH, chord[tiptoe[i % 8]] + 12, 0.4, 1.5, 2);
    }
    return echo(clip, 1.5 * EIGHTH, 0.2);
}

// Two bars, and then a second in which their last chord rings on.
Clip intro(void)
{
    Clip clip = clip_new(16 * EIGHTH + 1);
    for (int i = 0; i < 16; i++)
        add_pluck(clip, i * EIGHTH, STEM_CHORDS[i < 8 ? 0 : 3][i % 3] + (i % 8 < 3 ? -12 : 0), 0.7,
                  1.2, 4);
    return clip;
}

static void add_drums(Clip clip, double at, int eighth)
{
    add_burst(clip, at, (Burst){8000, 1.5, eighth % 2 ? 0.5 : 0.25, 0, 0.08});
    if (eighth % 2 == 0)
        add_tone(clip, at, (Tone){95, 1.3, 0.001, 0.3, -0.8});
    if (eighth % 4 == 2)
        add_burst(clip, at, (Burst){1900, 0.7, 2, 0.001, 0.25});
}

static Clip add_chase(Clip clip, double start)
{
    for (int i = 0; i < EIGHTHS; i++) {
        const int *chord = STEM_CHORDS[i / 8];
        double at = start + i * EIGHTH;
        add_drums(clip, at, i);
        add_pluck(clip, at, chord[0] - (i % 2 ? 0 : 12), 0.6, 0.6, 7);
        for (int half = 0; half < 2; half++)
            add_pluck(clip, at + half * EIGHTH / 2, chord[(2 * i + half) % 3] + 12, 0.35, 0.5, 5);
    }
    return clip;
}

Clip chase(void)
{
    return add_chase(clip_new(EIGHTHS * EIGHTH), 0);
}

// The chase, with a beat of drums before it and half a second of ringing after.
Clip charge(void)
{
    Clip clip = clip_new((EIGHTHS + 4) * EIGHTH);
    for (int i = 0; i < 4; i++)
        add_burst(clip, i * EIGHTH / 2, (Burst){1900, 0.7, 0.8 + 0.4 * i, 0.001, 0.2});
    return add_chase(clip, 2 * EIGHTH);
}

// A steady A for envelopes to shape. Whole numbers of cycles close the loop.
Clip organ(void)
{
    static const double stops[][2] = {{220, 1},   {221, 0.3},  {440, 0.6},  {442, 0.15},
                                      {660, 0.3}, {880, 0.25}, {1320, 0.1}, {1760, 0.06}};
    Clip clip = clip_new(1);
    for (size_t stop = 0; stop < G_N_ELEMENTS(stops); stop++)
        for (int i = 0; i < clip.frames; i++)
            clip.samples[i] += stops[stop][1] * sin(2 * M_PI * stops[stop][0] * i / RATE);
    return clip;
}

// For a menu.
Clip blip(void)
{
    Clip clip = clip_new(0.5);
    add_pluck(clip, 0, 81, 0.8, 0.25, 2);
    add_pluck(clip, 0.07, 88, 1, 0.4, 2);
    return clip;
}
