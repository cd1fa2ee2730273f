// People, and the things that they make.

#include <glib.h>
#include <math.h>

#include "config/synth/recipes.h"

// Syllables whose pitch sinks. Returns the seconds that they take.
static double add_phrase(Clip clip, double start, int syllables, double hertz, double gain)
{
    static const double vowels[][2] = {
        {730, 1100}, {530, 1850}, {300, 2200}, {570, 850}, {320, 900}};
    double at = 0;
    for (int left = syllables; left > 0; left--) {
        const double *vowel = vowels[(int)between(0, 5)];
        double seconds = between(0.1, 0.28), pitch = hertz * (between(0.85, 1.1) + 0.03 * left);
        add_buzz(clip, start + at,
                 (Buzz){pitch, between(-0.2, 0.15), {vowel[0], vowel[1]}, gain, seconds});
        at += seconds;
    }
    return at;
}

// Phrases with breaths between.
static void add_talker(Clip clip, double hertz, double gain)
{
    double start = between(0, clip.seconds), at = 0;
    while (at < clip.seconds - 0.5) {
        at += add_phrase(clip, start + at, (int)between(3, 9), hertz, gain);
        at += between(0.2, 0.9);
    }
}

Clip line(void)
{
    Clip clip = clip_new(1.5);
    add_phrase(clip, 0, 5, 115, 1);
    return clip;
}

Clip shout(void)
{
    Clip clip = clip_new(0.75);
    add_phrase(clip, 0, 2, 210, 1);
    return clip;
}

Clip crowd(void)
{
    Clip clip = clip_new(10);
    for (int i = 0; i < 14; i++)
        add_talker(clip, i % 2 ? between(95, 135) : between(175, 230), between(0.4, 1));
    filter(clip, LOWPASS, 2000, 0.6);
    for (int glass = 0; glass < 5; glass++) {
        double at = between(0, clip.seconds), hertz = between(2200, 3200);
        add_tone(clip, at, (Tone){hertz, 0.5, 0.0005, 0.5});
        add_tone(clip, at, (Tone){hertz * 2.3, 0.25, 0.0005, 0.25});
    }
    return echo(echo(clip, 0.037, 0.45), 0.101, 0.35);
}

// Still air, and a clock.
Clip room(void)
{
    Clip clip = filter(clip_of_noise(4, BANDPASS, 140, 0.8), LOWPASS, 500, 0.6);
    for (int second = 0; second < 4; second++) {
        double hertz = second % 2 ? 1250 : 1600;
        add_burst(clip, second + 0.5, (Burst){2 * hertz, 4, 0.25, 0, 0.02});
        add_tone(clip, second + 0.5, (Tone){hertz, 0.16, 0.0005, 0.05});
    }
    return clip;
}

// Two firings a turn, of four cylinders that are not quite alike. A faster engine is brighter.
static Clip engine_at(double rpm)
{
    static const double cylinders[] = {1, 0.7, 0.9, 0.6};
    double firings = rpm / 30, bright = sqrt(rpm / 1200);
    Clip clip = clip_new(2);
    for (int i = 0; i < 2 * firings; i++) {
        double at = i / firings, gain = cylinders[i % 4] * between(0.9, 1);
        add_tone(clip, at, (Tone){85 * bright, gain, 0.002, 0.12 / bright});
        add_tone(clip, at, (Tone){230 * bright, 0.5 * gain, 0.001, 0.07 / bright});
        add_tone(clip, at, (Tone){520 * bright, 0.2 * gain, 0.001, 0.04 / bright});
        add_burst(clip, at, (Burst){1300 * bright, 1, 0.5 * gain, 0.001, 0.04 / bright});
    }
    return filter(clip, HIGHPASS, 30, 0.7);
}

Clip engine_at_1200(void)
{
    return engine_at(1200);
}

Clip engine_at_3000(void)
{
    return engine_at(3000);
}

Clip engine_at_6000(void)
{
    return engine_at(6000);
}

// Heel and then toe, on gravel.
Clip footstep(void)
{
    Clip clip = clip_new(0.4);
    const double landings[] = {0, between(0.07, 0.11)};
    for (int i = 0; i < 2; i++) {
        double gain = i ? 0.55 : 1;
        add_tone(clip, landings[i], (Tone){between(80, 110), 0.5 * gain, 0.003, 0.12, -0.3});
        add_burst(clip, landings[i], (Burst){between(500, 800), 0.8, gain, 0.005, 0.16});
        for (int stone = 0; stone < 30; stone++)
            add_burst(clip, landings[i] + 0.13 * pow(between(0, 1), 2),
                      (Burst){between_in_octaves(1200, 5000), 3, between(0, 0.3) * gain, 0, 0.015});
    }
    return clip;
}

// The same on a hollow floor.
Clip board_step(void)
{
    Clip clip = clip_new(0.4);
    const double landings[] = {0, between(0.07, 0.11)};
    for (int i = 0; i < 2; i++) {
        double gain = i ? 0.55 : 1;
        add_tone(clip, landings[i], (Tone){between(130, 160), gain, 0.002, 0.2});
        add_tone(clip, landings[i], (Tone){between(330, 420), 0.4 * gain, 0.001, 0.1});
        add_burst(clip, landings[i], (Burst){between(1100, 1600), 1.5, 0.6 * gain, 0.001, 0.04});
    }
    return clip;
}

Clip shot(void)
{
    Clip clip = clip_new(0.3);
    add_burst(clip, 0, (Burst){between(2200, 3000), 0.5, 1, 0.0003, 0.06});
    add_burst(clip, 0, (Burst){between(500, 700), 0.7, 1.5, 0.001, 0.2});
    add_tone(clip, 0, (Tone){between(130, 150), 0.8, 0.001, 0.2, -0.6});
    return clip;
}

// What the street gives back after the last one.
Clip shot_echo(void)
{
    Clip clip = clip_new(1.6);
    add_burst(clip, 0, (Burst){450, 0.6, 1, 0.02, 1.3});
    add_burst(clip, 0.16, (Burst){900, 0.8, 0.4, 0.01, 0.8});
    return clip;
}

// The latch, and then the hinge.
Clip door(void)
{
    Clip clip = clip_new(1.5);
    for (int i = 0; i < 2; i++) {
        add_burst(clip, 0.09 * i, (Burst){2400 - 700 * i, 5, 2, 0, 0.05});
        add_tone(clip, 0.09 * i, (Tone){150, 0.7, 0.001, 0.15});
    }
    add_buzz(clip, 0.25, (Buzz){45, 3, {620, 1450}, 0.3, 0.7});
    add_buzz(clip, 0.8, (Buzz){210, -0.5, {680, 1500}, 0.15, 0.55});
    return clip;
}

// A church bell's partials, minor third and all. Each is a close pair, which beats.
Clip bell(void)
{
    static const double ratios[] = {0.5, 1, 1.19, 1.5, 2, 2.51, 3.01, 4.1, 5.4};
    static const double gains[] = {0.5, 0.7, 0.6, 0.2, 1, 0.25, 0.4, 0.25, 0.12};
    Clip clip = clip_new(6);
    for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++) {
        double hertz = 440 * ratios[i], decay = 4.2 / sqrt(ratios[i]);
        add_tone(clip, 0, (Tone){hertz, gains[i], 0.001, decay});
        add_tone(clip, 0, (Tone){hertz + between(0.8, 2.5), 0.4 * gains[i], 0.001, decay});
    }
    add_burst(clip, 0, (Burst){3000, 1, 1.5, 0, 0.04});
    return clip;
}
