#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/dsp/effects/limiter.h"
#include "tests/support/signal.h"

enum { RATE = 48000, DELAY = RATE / 600, FRAMES = 2 * RATE };

static const float ceiling = 0.891F;

typedef struct {
    float *left, *right;
    float last_gain;
} Stereo;

// In random blocks. The right channel is half the left.
static Stereo limit_with(const float *in, int rate, SimdLevel level)
{
    Stereo out = {signal_silence(FRAMES), signal_silence(FRAMES), 0};
    for (int i = 0; i < FRAMES; i++) {
        out.left[i] = in[i];
        out.right[i] = in[i] / 2;
    }
    Limiter *limiter = limiter_new(2, rate, ceiling, level);
    assert_in_range(limiter_delay(limiter), 1, rate / 500);
    for (int at = 0, frames; at < FRAMES; at += frames) {
        frames = random_block_frames(FRAMES - at);
        limiter_run(limiter, (float *[]){out.left + at, out.right + at}, frames);
    }
    out.last_gain = limiter_gain(limiter);
    limiter_free(limiter);
    return out;
}

static Stereo limit(const float *in, int rate)
{
    return limit_with(in, rate, simd_level_count() - 1);
}

static void stereo_free(Stereo stereo)
{
    free(stereo.left);
    free(stereo.right);
}

static void assert_only_delayed(const float *out, const float *in, int from)
{
    assert_memory_equal(out + from + DELAY, in + from, (FRAMES - from - DELAY) * sizeof *in);
}

static void up_to_the_ceiling_it_only_delays(void **state)
{
    (void)state;
    float *in = signal_sine(FRAMES, 0.01, ceiling);
    Stereo out = limit(in, RATE);
    assert_only_delayed(out.left, in, 0);
    assert_true(out.last_gain == 1);
    stereo_free(out);
    free(in);
}

// Bursts and lone spikes, with gaps long enough for a full release.
static float *rough_signal(void)
{
    float *signal = signal_sine(FRAMES, 0.003, 0.5);
    for (int burst = 0; burst < 40; burst++) {
        int start = random_below(FRAMES / 8) + (burst % 2 ? FRAMES * 3 / 4 : 0);
        double size = pow(10, random_between(-0.3, 2));
        for (int i = random_below(2) * random_below(200); i >= 0; i--)
            signal[start + i] = random_between(-size, size);
    }
    return signal;
}

// Clipping would change the ratio of the channels.
static void peaks_are_turned_down_not_clipped(void **state)
{
    (void)state;
    static const int rates[] = {8000, 44100, 48000, 192000, 384000};
    for (int r = 0; r < 5; r++) {
        float *in = rough_signal();
        Stereo out = limit(in, rates[r]);
        assert_between(signal_peak(out.left, FRAMES), 0.999 * ceiling, ceiling);
        for (int i = 0; i < FRAMES; i++)
            assert_near(out.left[i], 2 * out.right[i], 2e-7);
        stereo_free(out);
        free(in);
    }
}

// A sine's true peak is its amplitude, wherever its samples fall.
static void the_ceiling_holds_between_the_samples(void **state)
{
    (void)state;
    static const double frequencies[] = {0.125, 1.0 / 6, 0.25, 1.0 / 3, 0.4};
    for (int run = 0; run < 60; run++) {
        double frequency = frequencies[run % 5], phase = random_between(0, M_PI);
        double amplitude = run % 2 ? 0.995 * ceiling : random_between(1, 4);
        float *in = signal_silence(FRAMES);
        for (int i = 0; i < FRAMES; i++)
            in[i] = amplitude * fmin(i / 1000.0, 1) * sin(2 * M_PI * frequency * i + phase);
        Stereo out = limit_with(in, RATE, run % simd_level_count());
        if (amplitude < ceiling)
            assert_only_delayed(out.left, in, 0);
        else
            assert_near(decibels(signal_tone(out.left + RATE, RATE / 10, frequency).amplitude),
                        decibels(ceiling), 0.1);
        stereo_free(out);
        free(in);
    }
}

static void block_sizes_change_nothing(void **state)
{
    (void)state;
    float *in = rough_signal();
    Stereo first = limit(in, RATE), second = limit(in, RATE);
    assert_memory_equal(first.left, second.left, FRAMES * sizeof *in);
    stereo_free(first);
    stereo_free(second);
    free(in);
}

static void loud_bass_stays_pure(void **state)
{
    (void)state;
    for (int hz = 21; hz < 200; hz *= 2) {
        float *in = signal_sine(FRAMES, (double)hz / RATE, 4 * ceiling);
        Stereo out = limit(in, RATE);
        Tone tone = signal_tone(out.left + FRAMES / 2, FRAMES / 2, (double)hz / RATE);
        assert_near(tone.amplitude, ceiling, 0.001);
        assert_between(decibels(tone.rest), -INFINITY, -90);
        assert_near(out.last_gain, 0.25, 0.001);
        stereo_free(out);
        free(in);
    }
}

static void it_recovers_exactly_from_any_input(void **state)
{
    (void)state;
    static const float spikes[] = {1, -30, FLT_MAX, INFINITY, -INFINITY, NAN};
    for (int s = 0; s < 6; s++) {
        float *in = signal_sine(FRAMES, 0.01, 0.5);
        in[1000] = spikes[s];
        Stereo out = limit(in, RATE);
        assert_between(signal_peak(out.left, FRAMES), 0.5, ceiling);
        assert_only_delayed(out.left, in, isfinite(spikes[s]) ? RATE * 6 / 10 : 1001);
        assert_true(out.last_gain == 1);
        stereo_free(out);
        free(in);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(up_to_the_ceiling_it_only_delays),
        cmocka_unit_test(peaks_are_turned_down_not_clipped),
        cmocka_unit_test(the_ceiling_holds_between_the_samples),
        cmocka_unit_test(block_sizes_change_nothing),
        cmocka_unit_test(loud_bass_stays_pure),
        cmocka_unit_test(it_recovers_exactly_from_any_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
