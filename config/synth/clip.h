// One channel of audio, and the few things that the example sounds are made of.
//
// A clip is a circle: what runs past its end comes in at its start, so every loop is seamless.
// Times are seconds. A decay is the time in which a sound falls by 60 dB.
#pragma once

enum { RATE = 48000 };

typedef struct {
    float *samples;
    int frames;
    double seconds;
} Clip;

typedef enum { LOWPASS, BANDPASS, HIGHPASS } Response;

typedef struct {
    double hertz, gain, attack, decay;
    double bend; // by the end of the decay the pitch has risen by this share of itself
} Tone;

// Noise in a band.
typedef struct {
    double hertz, q, gain, attack, decay;
} Burst;

// A buzz through two resonances, which swells and dies in `seconds`: a vowel, or a creak.
typedef struct {
    double hertz, bend, formants[2], gain, seconds;
} Buzz;

// Each gives the same sequence in every run.
double between(double low, double high);
double between_in_octaves(double low, double high);

Clip clip_new(double seconds);
Clip clip_of_noise(double seconds, Response response, double hertz, double q);

void add_tone(Clip clip, double at, Tone tone);
void add_burst(Clip clip, double at, Burst burst);
void add_buzz(Clip clip, double at, Buzz buzz);
// Frees `other`, which is as long as `clip`.
void add_clip(Clip clip, Clip other, double gain);

// These change the clip and return it.
Clip filter(Clip clip, Response response, double hertz, double q);
// Makes the level wander between 1 and 1 - depth, with this many turns a second.
Clip waver(Clip clip, double turns, double depth);
Clip echo(Clip clip, double delay, double feedback);
