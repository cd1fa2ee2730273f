// Weather, water, fire and birds.

#include <math.h>

#include "config/synth/recipes.h"

static double anywhere(Clip clip)
{
    return between(0, clip.seconds);
}

// Most events are far off and faint, and a few are near.
static double rarely_loud(double gain)
{
    return gain * pow(between(0.15, 1), 4);
}

// A bubble rings at a pitch that rises as it nears the surface. Large ones are low and last longer.
static void add_bubble(Clip clip, double at, double hertz, double gain)
{
    add_tone(clip, at, (Tone){hertz, gain, 0.001, 60 / hertz, between(0.3, 1)});
}

static void add_ticks(Clip clip, int per_second, double lowest, double highest, double gain)
{
    for (int i = 0; i < per_second * clip.seconds; i++)
        add_burst(clip, anywhere(clip),
                  (Burst){between_in_octaves(lowest, highest), 2, rarely_loud(gain), 0.0002,
                          between(0.004, 0.015)});
}

Clip rain(void)
{
    Clip clip = waver(clip_of_noise(8, BANDPASS, 2200, 0.4), 0.7, 0.2);
    add_clip(clip, clip_of_noise(8, BANDPASS, 350, 0.6), 0.9);
    add_ticks(clip, 500, 1200, 7000, 1.3);
    for (int i = 0; i < 120; i++)
        add_bubble(clip, anywhere(clip), between_in_octaves(1200, 4000), rarely_loud(0.25));
    return filter(clip, LOWPASS, 8000, 0.6);
}

Clip wind(void)
{
    Clip clip = waver(clip_of_noise(12, BANDPASS, 180, 0.8), 0.5, 0.6);
    const double howls[] = {340, 470, 640, 900};
    for (int i = 0; i < 4; i++)
        add_clip(clip, waver(clip_of_noise(12, BANDPASS, howls[i], 9), 0.45, 1), 0.3 / (i + 1));
    return filter(clip, LOWPASS, 1600, 0.6);
}

Clip leaves(void)
{
    Clip clip = waver(clip_of_noise(8, BANDPASS, 3200, 0.7), 25, 0.5);
    add_ticks(clip, 200, 2000, 6000, 0.8);
    return filter(waver(clip, 0.6, 0.8), LOWPASS, 6000, 0.6);
}

Clip fire(void)
{
    Clip clip = waver(clip_of_noise(8, BANDPASS, 110, 0.7), 6, 0.7);
    add_clip(clip, waver(clip_of_noise(8, BANDPASS, 4000, 0.6), 14, 1), 0.04);
    add_ticks(clip, 40, 1500, 8000, 0.45);
    for (int snap = 0; snap < 14; snap++) {
        double at = anywhere(clip), hertz = between_in_octaves(700, 2500);
        for (int i = 0; i < 3; i++)
            add_burst(clip, at + between(0, 0.06), (Burst){hertz, 3, between(0.1, 0.5), 0, 0.025});
    }
    return clip;
}

Clip stream(void)
{
    Clip clip = waver(clip_of_noise(8, BANDPASS, 1100, 0.5), 9, 0.5);
    for (int i = 0; i < 2200; i++) {
        double hertz = between_in_octaves(380, 3200);
        add_bubble(clip, anywhere(clip), hertz, rarely_loud(22 / sqrt(hertz)));
    }
    return filter(clip, LOWPASS, 6000, 0.6);
}

Clip drips(void)
{
    Clip clip = clip_new(10);
    for (int i = 0; i < 12; i++)
        add_bubble(clip, (i + between(0, 0.8)) * clip.seconds / 12, between_in_octaves(600, 1700),
                   between(0.3, 1));
    echo(echo(clip, between(0.06, 0.09), 0.15), between(0.2, 0.3), 0.3);
    add_clip(clip, clip_of_noise(10, BANDPASS, 120, 1.5), 0.4);
    return clip;
}

Clip thunder(void)
{
    Clip clip = clip_new(6);
    for (int i = 0; i < 14; i++)
        add_burst(clip, between(0, 0.2 * i),
                  (Burst){between(0.7, 1.3) * 900 / (i + 2), 0.8, 1, between(0.01, 0.1), 3});
    return filter(waver(clip, 12, 0.6), LOWPASS, 900, 0.6);
}

// A phrase of like notes, which drifts up or down.
Clip bird(void)
{
    Clip clip = clip_new(1.5);
    double hertz = between(2400, 4000), drift = between(0.95, 1.04), gap = between(0.08, 0.2);
    double bend = between(0.4, 0.9);
    int notes = (int)(between(0.7, 1.1) / gap);
    for (int i = 0; i < notes; i++) {
        double gain = sin(M_PI * (i + 1) / (notes + 1));
        Tone note = {hertz * pow(drift, i), gain, 0.4 * gap, 1.4 * gap, i % 3 ? bend : -0.6};
        add_tone(clip, i * gap, note);
    }
    return clip;
}
