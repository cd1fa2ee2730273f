// The built-in effects against their formulas, with every instruction set and in random blocks.

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/dsp/catalogue.h"
#include "daemon/dsp/convolution/response.h"
#include "tests/support/signal.h"

enum { RATE = 48000, CHANNELS_MAX = 20 };

typedef struct {
    EffectPlan plan;
    float values[VALUE_FIRST_PORT];
} Setup;

static Setup setup_of(EffectType type, int channels)
{
    return (Setup){
        {type, RATE, channels, random_below(simd_level_count()), .value_count = VALUE_FIRST_PORT},
        {[VALUE_MIX] = 1,
         [VALUE_OCTAVES] = 10,
         [VALUE_Q] = 1,
         [VALUE_THRESHOLD] = -20,
         [VALUE_RATIO] = 4,
         [VALUE_ATTACK] = 0.01F,
         [VALUE_RELEASE] = 0.15F,
         [VALUE_TIME] = 0.25F}};
}

static Effect *make(Setup *setup)
{
    setup->plan.values = setup->values;
    Effect *effect = catalogue_make(&setup->plan, NULL);
    assert_non_null(effect);
    return effect;
}

// In place, from the start of a segment.
static void run(Effect *effect, float *const *signals, float *key, int frames)
{
    int segment = segment_frames(effect->rate);
    for (int at = 0, count; at < frames; at += count) {
        if (at % segment == 0)
            effect_aim(effect, true, at == 0);
        count = random_block_frames(MIN(frames - at, segment - at % segment));
        float *channels[CHANNELS_MAX], *keys[] = {key ? key + at : NULL};
        for (int i = 0; i < effect->channels; i++)
            channels[i] = signals[i] + at;
        effect_run(effect, channels, key ? &(Sidechain){keys, 1} : NULL,
                   (Block){at % segment, count, segment});
    }
}

static void run_mono(Setup *setup, float *signal, int frames)
{
    g_autoptr(Effect) effect = make(setup);
    run(effect, &signal, NULL, frames);
}

// The cookbook's direct form. Frequencies are in cycles a frame.
static double cookbook_gain(EffectType type, double centre, double db, double q, double frequency)
{
    double a = pow(10, db / 40), c = cos(2 * M_PI * centre), al = sin(2 * M_PI * centre) / (2 * q);
    double p = a + 1, m = a - 1, r = 2 * sqrt(a) * al;
    const double rows[][6] = {
        [EFFECT_PEAK] = {1 + al * a, -2 * c, 1 - al * a, 1 + al / a, -2 * c, 1 - al / a},
        [EFFECT_LOWSHELF] = {a * (p - m * c + r), 2 * a * (m - p * c), a * (p - m * c - r),
                             p + m * c + r, -2 * (m + p * c), p + m * c - r},
        [EFFECT_HIGHSHELF] = {a * (p + m * c + r), -2 * a * (m + p * c), a * (p + m * c - r),
                              p - m * c + r, 2 * (m - p * c), p - m * c - r},
        [EFFECT_LOWPASS] = {(1 - c) / 2, 1 - c, (1 - c) / 2, 1 + al, -2 * c, 1 - al},
        [EFFECT_HIGHPASS] = {(1 + c) / 2, -1 - c, (1 + c) / 2, 1 + al, -2 * c, 1 - al},
        [EFFECT_BANDPASS] = {al, 0, -al, 1 + al, -2 * c, 1 - al},
    };
    const double *k = rows[type];
    double complex z = cexp(-2 * I * M_PI * frequency);
    return cabs((k[0] + z * (k[1] + z * k[2])) / (k[3] + z * (k[4] + z * k[5])));
}

static void each_filter_has_the_cookbooks_response(void **state)
{
    (void)state;
    static const int rates[] = {44100, 48000, 96000, 192000};
    for (int round = 0; round < 120 * random_rounds(); round++) {
        Setup setup = setup_of(round % 6, round % 10 ? 2 : CHANNELS_MAX);
        int rate = setup.plan.rate = rates[random_below(4)], channels = setup.plan.channels;
        double octaves = setup.values[VALUE_OCTAVES] = random_between(log2(20), log2(20000));
        double centre = exp2(octaves);
        double db = setup.values[VALUE_DB] = random_between(-24, 24);
        double q = setup.values[VALUE_Q] = exp2(random_between(-2, 3));
        int measured = rate / 160 * QUANTUM;
        int frames = measured + (int)(rate * (0.05 + 16 * fmax(q, 1 / q) / centre)) / 16 * 16;
        float *signals[CHANNELS_MAX];
        double tones[CHANNELS_MAX];
        for (int i = 0; i < channels; i++) {
            tones[i] = fmin(centre * exp2(i ? random_between(-3, 3) : 0), 21000) / rate;
            signals[i] = signal_sine(frames, tones[i], 0.5);
        }
        g_autoptr(Effect) effect = make(&setup);
        run(effect, signals, NULL, frames);
        for (int i = 0; i < channels; i++) {
            Tone tone = signal_tone(signals[i] + frames - measured, measured, tones[i]);
            assert_near(decibels(2 * tone.amplitude),
                        decibels(cookbook_gain(setup.plan.type, centre / rate, db, q, tones[i])),
                        0.02);
            free(signals[i]);
        }
    }
}

static void a_compressed_sine_leaves_on_the_curve(void **state)
{
    (void)state;
    enum { FRAMES = RATE };
    for (int round = 0; round < 60 * random_rounds(); round++) {
        Setup setup = setup_of(EFFECT_COMPRESSOR, 2);
        double threshold = setup.values[VALUE_THRESHOLD] = random_between(-50, 0);
        double ratio = setup.values[VALUE_RATIO] = exp2(random_between(0, 5));
        double knee = setup.values[VALUE_KNEE] = round % 2 ? random_between(0, 24) : 0;
        double make_up = setup.values[VALUE_DB] = random_between(0, 12);
        setup.values[VALUE_ATTACK] = round % 7 ? random_between(0, 0.1) : 0;
        setup.values[VALUE_RELEASE] = exp2(random_between(-8, 1));
        double level = random_between(-40, 6), tone = exp2(random_between(5.65, 13)) / RATE;
        float *signals[] = {signal_sine(FRAMES, tone, pow(10, level / 20) / 4),
                            signal_sine(FRAMES, tone, pow(10, level / 20))};
        g_autoptr(Effect) effect = make(&setup);
        run(effect, signals, NULL, FRAMES);

        double over = level - threshold;
        double bent = fabs(over) < knee / 2 ? pow(over + knee / 2, 2) / (2 * knee) : fmax(over, 0);
        double reduction = bent * (1 - 1 / ratio);
        Tone loud = signal_tone(signals[1] + FRAMES * 9 / 10, FRAMES / 10, tone);
        Tone quiet = signal_tone(signals[0] + FRAMES * 9 / 10, FRAMES / 10, tone);
        assert_near(decibels(loud.amplitude), level - reduction + make_up, 0.1);
        assert_near(loud.amplitude / quiet.amplitude, 4, 1e-4);
        assert_near(effect->reduction, reduction, 0.1);
        free(signals[0]);
        free(signals[1]);
    }
}

// The side-chain is 20 dB over for half a second, which asks for 15 dB.
static void attack_and_release_are_time_constants(void **state)
{
    (void)state;
    float *signal = signal_silence(RATE), *key = signal_silence(RATE);
    for (int i = 0; i < RATE; i++) {
        signal[i] = 0.01F;
        key[i] = i < RATE / 2;
    }
    Setup setup = setup_of(EFFECT_COMPRESSOR, 1);
    g_autoptr(Effect) effect = make(&setup);
    run(effect, &signal, key, RATE);
    assert_near(decibels(signal[RATE / 100] * 100), -15 * (1 - 1 / M_E), 0.05);
    assert_near(decibels(signal[RATE / 2] * 100), -15, 0.01);
    assert_near(decibels(signal[RATE * 66 / 100] * 100), -15 / M_E, 0.15); // after the hold
    free(signal);
    free(key);
}

// The peak is let go 13 ms into an attack towards 15 dB, which a step would halt within a frame.
static void letting_a_peak_go_puts_no_corner_in_the_gain(void **state)
{
    (void)state;
    enum { FRAMES = RATE / 10 };
    float *signal = signal_silence(FRAMES), *key = signal_silence(FRAMES);
    for (int i = 0; i < FRAMES; i++) {
        signal[i] = 1;
        key[i] = i < RATE / 1000 ? 1 : 0.5F;
    }
    Setup setup = setup_of(EFFECT_COMPRESSOR, 1);
    g_autoptr(Effect) effect = make(&setup);
    run(effect, &signal, key, FRAMES);
    double halt = 15 * exp(-4.0 / 3) / (0.01 * RATE);
    for (int i = 2; i < FRAMES; i++)
        assert_near(decibels(signal[i]) - 2 * decibels(signal[i - 1]) + decibels(signal[i - 2]), 0,
                    halt / 10);
    free(signal);
    free(key);
}

static void echoes_come_on_their_frames(void **state)
{
    (void)state;
    enum { FRAMES = 2 * RATE };
    static const int lags[] = {48, 100, 257, 12000, 40001};
    for (int round = 0; round < 10; round++) {
        int lag = lags[round % 5];
        Setup setup = setup_of(EFFECT_DELAY, 1);
        setup.values[VALUE_TIME] = (float)lag / RATE;
        setup.values[VALUE_FEEDBACK] = 0.5F;
        double mix = setup.values[VALUE_MIX] = round < 5 ? 1 : 0.25;
        float *signal = signal_silence(FRAMES);
        signal[300] = 1;
        run_mono(&setup, signal, FRAMES);
        for (int i = 0; i < FRAMES; i++) {
            int echo = (i - 300) / lag;
            bool is_due = i >= 300 && (i - 300) % lag == 0;
            assert_near(signal[i], !is_due ? 0 : echo ? mix * pow(0.5, echo - 1) : 1 - mix, 1e-7);
        }
        free(signal);
    }
}

static void a_delay_is_no_louder_for_a_glide_of_its_time(void **state)
{
    (void)state;
    enum { FRAMES = 400 * BLOCK_MAX };
    Setup setup = setup_of(EFFECT_DELAY, 1);
    setup.values[VALUE_TIME] = 1;
    g_autoptr(Effect) effect = make(&setup);
    float *signal = signal_sine(FRAMES, 1.0 / BLOCK_MAX, 0.5);
    for (int at = 0; at < FRAMES; at += BLOCK_MAX) {
        effect->values[VALUE_TIME] = (float)MAX(RATE - at, 100) / RATE;
        effect_aim(effect, true, at == 0);
        effect_run(effect, (float *[]){signal + at}, NULL, (Block){0, BLOCK_MAX, BLOCK_MAX});
    }
    assert_near(signal_peak(signal, FRAMES), 0.5, 1e-6);
    free(signal);
}

static void a_delay_takes_memory_only_for_its_time(void **state)
{
    (void)state;
    Setup setup = setup_of(EFFECT_DELAY, 2);
    g_autoptr(Effect) effect = make(&setup);
    assert_false(effect->row->lacks(effect, setup.values));
    setup.values[VALUE_TIME] = 0.35F;
    assert_true(effect->row->lacks(effect, setup.values));
    assert_true(effect->row->reserve(effect, setup.values, NULL));
    assert_false(effect->row->lacks(effect, setup.values));
}

// As on a live server, where the memory comes a little after the message.
static void a_delay_keeps_its_time_until_it_has_room_and_its_past_as_it_grows(void **state)
{
    (void)state;
    enum { SEGMENTS = 200, FRAMES = SEGMENTS * BLOCK_MAX, SHORT = 4800, LONG = 2 * SHORT };
    Setup setup = setup_of(EFFECT_DELAY, 2);
    setup.values[VALUE_TIME] = (float)SHORT / RATE;
    g_autoptr(Effect) effect = make(&setup);
    g_autofree float *in = signal_noise(2 * FRAMES), *out = g_memdup2(in, 2 * FRAMES * sizeof *in);
    int roomy = 90 + random_below(40);
    for (int i = 0; i < SEGMENTS; i++) {
        if (i == 70)
            effect->values[VALUE_TIME] = 5;
        if (i == roomy) {
            assert_true(effect->row->reserve(effect, effect->values, NULL));
            effect->values[VALUE_TIME] = (float)LONG / RATE;
        }
        int at = i * BLOCK_MAX, lag = i < roomy ? SHORT : LONG;
        effect_aim(effect, true, i == 0);
        effect_run(effect, (float *[]){out + at, out + FRAMES + at}, NULL,
                   (Block){0, BLOCK_MAX, BLOCK_MAX});
        for (int k = at; at >= lag && (i < roomy || i > roomy + 3) && k < at + BLOCK_MAX; k++) {
            assert_near(out[k], in[k - lag], 1e-6);
            assert_near(out[FRAMES + k], in[FRAMES + k - lag], 1e-6);
        }
    }
}

// By the Fourier series of tanh itself.
static double harmonic_of_tanh(double amplitude, int harmonic)
{
    enum { POINTS = 8192 };
    double sum = 0;
    for (int i = 0; i < POINTS; i++)
        sum += tanh(amplitude * sin(2 * M_PI * i / POINTS)) * sin(2 * M_PI * i * harmonic / POINTS);
    return fabs(2 * sum / POINTS);
}

// At these rates no alias of 1001 Hz falls on one of its harmonics.
static void drive_makes_the_harmonics_of_tanh_and_no_aliases(void **state)
{
    (void)state;
    static const float gains[] = {-20, 0, 12, 24, 40};
    for (int round = 0; round < 10; round++) {
        Setup setup = setup_of(EFFECT_DRIVE, 1);
        int rate = setup.plan.rate = round % 2 ? 44100 : 48000, frames = (rate / 256 + 4) * 256;
        double gain = pow(10, (setup.values[VALUE_DB] = gains[round / 2]) / 20);
        float *signal = signal_sine(frames, 1001.0 / rate, 1), *second = signal + frames - rate;
        run_mono(&setup, signal, frames);
        double rest = 2 * pow(signal_rms(second, rate), 2);
        for (int harmonic = 1; harmonic * 1001 < rate / 2; harmonic += 2) {
            double amplitude = signal_tone(second, rate, harmonic * 1001.0 / rate).amplitude;
            double expected = harmonic_of_tanh(gain, harmonic);
            if (harmonic <= 17)
                assert_near(amplitude, expected, 0.005 * expected + 1e-6);
            rest -= amplitude * amplitude;
        }
        assert_between(decibels(sqrt(fabs(rest)) / harmonic_of_tanh(gain, 1)), -INFINITY, -60);
        free(signal);
    }
}

static void a_mix_of_drive_does_not_cancel_the_highs(void **state)
{
    (void)state;
    for (int hz = 1000; hz < 20000; hz += 2000) {
        Setup setup = setup_of(EFFECT_DRIVE, 1);
        setup.values[VALUE_MIX] = 0.5F;
        float *signal = signal_sine(4096, (double)hz / RATE, 0.01);
        run_mono(&setup, signal, 4096);
        assert_near(decibels(signal_tone(signal + 1024, 3072, (double)hz / RATE).amplitude), -40,
                    0.05);
        free(signal);
    }
}

// The input has a gap, in which a short response sleeps.
static void convolution_is_the_direct_sum(void **state)
{
    (void)state;
    enum { FRAMES = 48 * 1024, CHANNELS = 3 };
    static const int lengths[] = {1, 255, 256, 257, 1000, 8192, 8193, 12288, 30011};
    for (size_t round = 0; round < 2 * G_N_ELEMENTS(lengths); round++) {
        int length = lengths[round / 2], kinds = 1 + round % 2;
        float *taps = signal_noise(length * kinds), *in[CHANNELS], *out[CHANNELS];
        for (int i = 0; i < CHANNELS; i++) {
            in[i] = signal_noise(FRAMES);
            memset(in[i] + 10000, 0, 9001 * sizeof(float));
            out[i] = memcpy(signal_silence(FRAMES), in[i], FRAMES * sizeof(float));
        }
        g_autoptr(Response) response = response_new(taps, kinds, length);
        Setup setup = setup_of(EFFECT_CONVOLUTION, CHANNELS);
        setup.plan.response = response;
        setup.plan.rate = round % 3 ? RATE : round % 2 ? 8000 : 192000;
        g_autoptr(Effect) effect = make(&setup);
        run(effect, out, NULL, FRAMES);
        for (int channel = 0; channel < CHANNELS; channel++) {
            double tolerance = 1e-6 * signal_peak(out[channel], FRAMES);
            for (int i = 0; i < FRAMES; i += 1 + random_below(length / 200 + 1)) {
                double sum = 0;
                for (int k = 0; k < length && k <= i; k++)
                    sum += (double)taps[channel % kinds * length + k] * in[channel][i - k];
                assert_near(out[channel][i], sum, tolerance);
            }
            free(in[channel]);
            free(out[channel]);
        }
        free(taps);
    }
}

static void each_sleeps_after_its_tail_and_survives_what_is_not_a_number(void **state)
{
    (void)state;
    enum { FRAMES = 3 * 188 * 256 };
    float *taps = signal_noise(5000);
    g_autoptr(Response) response = response_new(taps, 1, 5000);
    for (EffectType type = 0; type < EFFECT_LV2; type++) {
        Setup setup = setup_of(type, 1);
        setup.plan.response = response;
        setup.values[VALUE_FEEDBACK] = 0.1F;
        float *signal = signal_sine(FRAMES, 0.02, 0.5);
        memset(signal + RATE / 2, 0, (FRAMES - RATE / 2) * sizeof(float));
        signal[100] = NAN, signal[101] = INFINITY;
        g_autoptr(Effect) effect = make(&setup);
        run(effect, &signal, NULL, FRAMES);
        assert_between(signal_peak(signal + 1024, FRAMES - 1024), 0.01, 1000);
        assert_false(effect->is_awake);
        free(signal);
    }
    free(taps);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_filter_has_the_cookbooks_response),
        cmocka_unit_test(a_compressed_sine_leaves_on_the_curve),
        cmocka_unit_test(attack_and_release_are_time_constants),
        cmocka_unit_test(letting_a_peak_go_puts_no_corner_in_the_gain),
        cmocka_unit_test(echoes_come_on_their_frames),
        cmocka_unit_test(a_delay_is_no_louder_for_a_glide_of_its_time),
        cmocka_unit_test(a_delay_takes_memory_only_for_its_time),
        cmocka_unit_test(a_delay_keeps_its_time_until_it_has_room_and_its_past_as_it_grows),
        cmocka_unit_test(drive_makes_the_harmonics_of_tanh_and_no_aliases),
        cmocka_unit_test(a_mix_of_drive_does_not_cancel_the_highs),
        cmocka_unit_test(convolution_is_the_direct_sum),
        cmocka_unit_test(each_sleeps_after_its_tail_and_survives_what_is_not_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
