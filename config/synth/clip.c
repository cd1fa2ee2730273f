#include "config/synth/clip.h"

#include <complex.h>
#include <glib.h>
#include <math.h>

// A state-variable filter, integrated by the trapezoid rule.
typedef struct {
    Response response;
    double gain, damping, scale, band, low;
} Filter;

double between(double low, double high)
{
    static guint64 state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(state >> 32) * 0x1p-32;
}

double between_in_octaves(double low, double high)
{
    return low * pow(high / low, between(0, 1));
}

static int frames_in(double seconds)
{
    return (int)lround(seconds * RATE);
}

static Filter filter_new(Response response, double hertz, double q)
{
    double gain = tan(M_PI * hertz / RATE);
    return (Filter){response, gain, 1 / q, 1 / (1 + gain * (gain + 1 / q))};
}

static inline double filter_step(Filter *self, double in)
{
    double high = (in - (self->gain + self->damping) * self->band - self->low) * self->scale;
    double band = self->band + self->gain * high, low = self->low + self->gain * band;
    self->band = 2 * band - self->band;
    self->low = 2 * low - self->low;
    return self->response == LOWPASS ? low : self->response == HIGHPASS ? high : band / 2;
}

Clip clip_new(double seconds)
{
    return (Clip){g_new0(float, frames_in(seconds)), frames_in(seconds), seconds};
}

Clip clip_of_noise(double seconds, Response response, double hertz, double q)
{
    Clip clip = clip_new(seconds);
    for (int i = 0; i < clip.frames; i++)
        clip.samples[i] = between(-1, 1);
    return filter(clip, response, hertz, q);
}

static inline int add_sample(Clip clip, int frame, double sample)
{
    clip.samples[frame] += sample;
    return frame + 1 == clip.frames ? 0 : frame + 1;
}

static inline double ease(double t)
{
    return t < 1 ? t * t * (3 - 2 * t) : 1;
}

static double fall_per_frame(double decay)
{
    return pow(0.001, 1 / (decay * RATE));
}

void add_tone(Clip clip, double at, Tone tone)
{
    int frames = frames_in(tone.decay), frame = frames_in(at) % clip.frames;
    double angle = 2 * M_PI * tone.hertz / RATE, rise = 1 / (tone.attack * RATE + 1);
    complex double phasor = tone.gain, turn = fall_per_frame(tone.decay) * cexp(I * angle);
    complex double bend = cexp(I * angle * tone.bend / frames);
    for (int i = 0; i < frames; i++) {
        frame = add_sample(clip, frame, cimag(phasor) * ease(i * rise));
        phasor *= turn;
        turn *= bend;
    }
}

void add_burst(Clip clip, double at, Burst burst)
{
    int frames = frames_in(burst.decay), frame = frames_in(at) % clip.frames;
    Filter band = filter_new(BANDPASS, burst.hertz, burst.q);
    double gain = burst.gain, fall = fall_per_frame(burst.decay);
    double rise = 1 / (burst.attack * RATE + 1);
    for (int i = 0; i < frames; i++) {
        frame = add_sample(clip, frame, filter_step(&band, between(-1, 1)) * gain * ease(i * rise));
        gain *= fall;
    }
}

void add_buzz(Clip clip, double at, Buzz buzz)
{
    int frames = frames_in(buzz.seconds), frame = frames_in(at) % clip.frames;
    Filter first = filter_new(BANDPASS, buzz.formants[0], 5);
    Filter second = filter_new(BANDPASS, buzz.formants[1], 8);
    double phase = 0, step = 1.0 / frames;
    for (int i = 0; i < frames; i++) {
        double t = i * step, saw = 2 * phase - 1;
        double voiced = filter_step(&first, saw) + 0.5 * filter_step(&second, saw);
        frame = add_sample(clip, frame, voiced * buzz.gain * ease(4 * t) * ease(2 - 2 * t));
        phase += buzz.hertz / RATE * (1 + buzz.bend * t);
        phase -= phase >= 1;
    }
}

void add_clip(Clip clip, Clip other, double gain)
{
    for (int i = 0; i < clip.frames; i++)
        clip.samples[i] += other.samples[i] * gain;
    g_free(other.samples);
}

Clip filter(Clip clip, Response response, double hertz, double q)
{
    Filter state = filter_new(response, hertz, q);
    // A run-up over the end leaves the filter as it would be on the second time round.
    for (int i = MAX(clip.frames - RATE / 4, 0); i < clip.frames; i++)
        filter_step(&state, clip.samples[i]);
    for (int i = 0; i < clip.frames; i++)
        clip.samples[i] = filter_step(&state, clip.samples[i]);
    return clip;
}

Clip waver(Clip clip, double turns, double depth)
{
    int count = (int)ceil(turns * clip.seconds);
    double first = between(1 - depth, 1), from = first;
    for (int turn = 0, frame = 0; turn < count; turn++) {
        double to = turn + 1 == count ? first : between(1 - depth, 1);
        int length = (clip.frames - frame) / (count - turn);
        for (int i = 0; i < length; i++)
            clip.samples[frame++] *= from + (to - from) * ease((double)i / length);
        from = to;
    }
    return clip;
}

Clip echo(Clip clip, double delay, double feedback)
{
    g_autofree float *dry = g_memdup2(clip.samples, clip.frames * sizeof *dry);
    for (int repeat = 1; pow(feedback, repeat) > 0.01; repeat++) {
        double gain = pow(feedback, repeat);
        int frame = frames_in(repeat * delay) % clip.frames;
        for (int i = 0; i < clip.frames; i++)
            frame = add_sample(clip, frame, dry[i] * gain);
    }
    return clip;
}
