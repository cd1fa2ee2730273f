#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <fenv.h>
#include <glib.h>
#include <math.h>

#include "daemon/dsp/effects/reverb.h"
#include "tests/support/ringing.h"

enum { RATE = 48000, LINES = 16 };

#define assert_between(value, low, high)                                                         \
    do {                                                                                         \
        double measured = (value);                                                               \
        if (!(measured >= (low) && measured <= (high)))                                          \
            fail_msg("%s is %g, not %g to %g", #value, measured, (double)(low), (double)(high)); \
    } while (0)

// A reverb with an input, and room for what it makes of it.
typedef struct {
    Reverb *reverb;
    int rate, segment, frames, outputs;
    int done;
    int block; // the longest to use
    float *in, *out[REVERB_OUTPUTS];
} Rig;

static Rig rig_at(SimdLevel level, int rate, double seconds, int outputs, ReverbSettings settings)
{
    Rig rig = {reverb_new(rate, level), rate, segment_frames(rate), .outputs = outputs,
               .block = BLOCK_MAX};
    rig.frames = (int)ceil(seconds * rate / rig.segment) * rig.segment;
    rig.in = g_new0(float, rig.frames);
    for (int i = 0; i < outputs; i++)
        rig.out[i] = g_new0(float, rig.frames);
    reverb_reset(rig.reverb, settings);
    return rig;
}

static Rig rig_new(int rate, double seconds, int outputs, ReverbSettings settings)
{
    SimdLevel level;
    assert_true(simd_choose(&level));
    return rig_at(level, rate, seconds, outputs, settings);
}

static void rig_free(Rig *rig)
{
    reverb_free(rig->reverb);
    g_free(rig->in);
    for (int i = 0; i < rig->outputs; i++)
        g_free(rig->out[i]);
}

static void run_segment(Rig *rig, ReverbSettings settings)
{
    bool idle = reverb_is_idle(rig->reverb);
    reverb_aim(rig->reverb, settings);
    for (int first = 0; first < rig->segment; first += rig->block) {
        assert_int_equal(reverb_is_idle(rig->reverb), idle);
        float *out[REVERB_OUTPUTS];
        for (int i = 0; i < rig->outputs; i++)
            out[i] = rig->out[i] + rig->done + first;
        Block block = {first, MIN(rig->block, rig->segment - first), rig->segment};
        reverb_run(rig->reverb, rig->in + rig->done + first, out, rig->outputs, block);
    }
    rig->done += rig->segment;
}

static void run_until(Rig *rig, double seconds, ReverbSettings settings)
{
    while (rig->done < fmin(seconds * rig->rate, rig->frames))
        run_segment(rig, settings);
}

static Rig impulse_response(int rate, double seconds, int outputs, ReverbSettings settings)
{
    Rig rig = rig_new(rate, seconds, outputs, settings);
    rig.in[0] = 1;
    run_until(&rig, seconds, settings);
    return rig;
}

static void fill_with_noise(float *to, int frames)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int i = 0; i < frames; i++)
        to[i] = g_rand_double_range(random, -0.5, 0.5);
}

static double dot(const float *a, const float *b, int frames)
{
    double sum = 0;
    for (int i = 0; i < frames; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

static double peak(const float *signal, int frames)
{
    float most = 0; // as a double, this loop crashes gcc 12 for arm64
    for (int i = 0; i < frames; i++)
        most = fmaxf(most, fabsf(signal[i]));
    return most;
}

static void keep_band(Rig *rig, double low, double high)
{
    for (int i = 0; i < rig->outputs; i++) {
        signal_filter(rig->out[i], rig->frames, low / rig->rate, true);
        signal_filter(rig->out[i], rig->frames, high / rig->rate, false);
    }
}

// T30: a line fitted to Schroeder's backward integral from -5 to -35 dB.
static double rt60(const Rig *rig, int output)
{
    return signal_decay(rig->out[output], rig->frames, -35) / rig->rate;
}

static double mean_rt60(const Rig *rig)
{
    double sum = 0;
    for (int i = 0; i < rig->outputs; i++)
        sum += rt60(rig, i);
    return sum / rig->outputs;
}

static const int rates[] = {44100, 48000, 96000};
static const float decays[] = {0.3f, 0.7f, 2, 8};

static void decays_in_the_time_given(void **state G_GNUC_UNUSED)
{
    for (size_t r = 0; r < G_N_ELEMENTS(rates); r++)
        for (size_t d = 0; d < G_N_ELEMENTS(decays); d++) {
            ReverbSettings settings = {.decay = decays[d]};
            Rig rig = impulse_response(rates[r], decays[d] + 0.1, LINES, settings);
            for (int i = 0; i < rig.outputs; i++)
                assert_between(rt60(&rig, i) / decays[d], 0.9, 1.1);
            rig_free(&rig);
        }
}

// A short response has few resonances in one octave, so take the mean of several, as in a room.
static Rig banded_response(int rate, double seconds, ReverbSettings settings)
{
    Rig rig = rig_new(rate, seconds, 4, settings);
    reverb_free(rig.reverb);
    rig.reverb = reverb_new_banded(rate, SIMD_BASELINE, 1);
    reverb_reset(rig.reverb, settings);
    rig.in[0] = 1;
    run_until(&rig, seconds, settings);
    return rig;
}

static void each_band_decays_in_its_own_time(void **state G_GNUC_UNUSED)
{
    const ReverbSettings settings[] = {{.decays = {1.5F, 1, 0.6F}},
                                       {.decays = {0.8F, 1.2F, 1}, .shrinkage = 0.3F},
                                       {.decays = {0.6F, 0.4F, 0.5F}, .shrinkage = 0.6F}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        for (int band = 0; band < BANDS; band++) {
            Rig rig = banded_response(rates[i], 1.5, settings[i]);
            keep_band(&rig, BAND_HZ[band] / M_SQRT2, BAND_HZ[band] * M_SQRT2);
            assert_between(mean_rt60(&rig) / settings[i].decays[band], 0.9, 1.1);
            rig_free(&rig);
        }
    }
}

static void bands_that_differ_wildly_still_die_away(void **state G_GNUC_UNUSED)
{
    for (int longs = 1; longs < 7; longs++) {
        ReverbSettings settings = {0};
        for (int band = 0; band < BANDS; band++)
            settings.decays[band] = longs >> band & 1 ? 20 : 0.1F;
        Rig rig = banded_response(longs % 2 ? 8000 : RATE, 4, settings);
        int second = rig.rate;
        assert_true(signal_energy(rig.out[0] + 3 * second, second) <
                    0.8 * signal_energy(rig.out[0] + second, second) + 1e-20);
        rig_free(&rig);
    }
}

static void damping_spares_the_middle(void **state G_GNUC_UNUSED)
{
    for (size_t r = 0; r < G_N_ELEMENTS(rates); r++)
        for (size_t d = 0; d < G_N_ELEMENTS(decays); d++)
            for (int halves = 1; halves <= 2; halves++) {
                ReverbSettings settings = {.decay = decays[d], .damping = halves / 2.0f};
                Rig rig =
                    impulse_response(rates[r], decays[d] + 0.1, decays[d] < 1 ? 4 : 1, settings);
                keep_band(&rig, 500, 1000);
                assert_between(mean_rt60(&rig) / decays[d], 0.9, 1.1);
                rig_free(&rig);
            }
}

// At the shelf's corner, half of the extra decay applies.
static void damping_shortens_the_highs(void **state G_GNUC_UNUSED)
{
    for (int halves = 0; halves <= 2; halves++) {
        Rig rig = impulse_response(RATE, 8, 2, (ReverbSettings){8, halves / 2.0f, 0});
        keep_band(&rig, 5800, 6200);
        assert_between(mean_rt60(&rig) / 8 * (1 + halves), 0.85, 1.2);
        rig_free(&rig);
    }
}

// For white noise, the gain in power is the energy of the impulse response.
static void outputs_keep_the_power_and_are_uncorrelated(void **state G_GNUC_UNUSED)
{
    const float all_decays[] = {0.1f, 0.3f, 1, 4, 30};
    for (size_t d = 0; d < G_N_ELEMENTS(all_decays); d++) {
        ReverbSettings settings = {.decay = all_decays[d]};
        Rig rig = impulse_response(RATE, settings.decay / 3 + 0.1, LINES, settings);
        for (int i = 0; i < rig.outputs; i++) {
            assert_between(10 * log10(signal_energy(rig.out[i], rig.frames)), -0.5, 0.5);
            for (int j = 0; j < i; j++)
                assert_between(dot(rig.out[i], rig.out[j], rig.frames), -0.12, 0.12);
        }
        rig_free(&rig);
    }
}

// Abel and Huang's measure: the part of the samples beyond one standard deviation, over the part
// that Gaussian noise has there.
static double echo_density(const float *window, int frames)
{
    double deviation = sqrt(signal_energy(window, frames) / frames);
    int beyond = 0;
    for (int i = 0; i < frames; i++)
        beyond += fabsf(window[i]) > deviation;
    return beyond / (frames * erfc(M_SQRT1_2));
}

// With the default predelay, from the window whose middle is at 40 ms.
static void is_as_dense_as_noise_from_40_ms(void **state G_GNUC_UNUSED)
{
    Rig rig = impulse_response(RATE, 1, 40, (ReverbSettings){.decay = 2, .predelay = 0.01f});
    const int window = RATE / 50;
    for (int i = 0; i < rig.outputs; i++)
        for (int at = 3 * window / 2; at + window <= rig.frames; at += window)
            assert_between(echo_density(rig.out[i] + at, window), 0.85, 1.15);
    rig_free(&rig);
}

// Nor is any a delayed copy of another.
static void each_of_many_outputs_has_its_own_tail(void **state G_GNUC_UNUSED)
{
    enum { LAGS = RATE / 100 };
    Rig rig = impulse_response(RATE, 0.4, REVERB_OUTPUTS, (ReverbSettings){.decay = 0.7f});
    for (int i = LINES; i < rig.outputs; i++) {
        assert_between(10 * log10(signal_energy(rig.out[i], rig.frames)), -0.5, 0.5);
        for (int j = 0; j < i; j++)
            assert_between(dot(rig.out[i], rig.out[j], rig.frames), -0.2, 0.2);
        for (int lag = 0; lag < LAGS && i % 7 == 0; lag++)
            assert_between(dot(rig.out[i] + lag, rig.out[i % LINES], rig.frames - lag), -0.4, 0.4);
    }
    rig_free(&rig);
}

static void an_offset_is_not_magnified(void **state G_GNUC_UNUSED)
{
    for (size_t d = 0; d < G_N_ELEMENTS(decays); d++) {
        ReverbSettings settings = {.decay = decays[d]};
        Rig rig = rig_new(RATE, 3, 2 * LINES, settings);
        for (int i = 0; i < rig.frames; i++)
            rig.in[i] = 0.01f;
        run_until(&rig, 3, settings);
        for (int i = 0; i < rig.outputs; i++)
            assert_between(peak(rig.out[i], rig.frames), 0, 0.01);
        rig_free(&rig);
    }
}

static double power_at(const float *signal, int frames, double cycles_per_frame)
{
    double twice_cosine = 2 * cos(2 * G_PI * cycles_per_frame), w1 = 0, w2 = 0;
    for (int i = 0; i < frames; i++) {
        double w = signal[i] + twice_cosine * w1 - w2;
        w2 = w1;
        w1 = w;
    }
    return w1 * w1 + w2 * w2 - twice_cosine * w1 * w2;
}

// The spectrum of noise has a geometric mean of exp(-Euler's constant) = 0.56 of its plain mean.
// Resonances that stand out would lower that.
static void is_as_flat_as_noise(void **state G_GNUC_UNUSED)
{
    enum { BINS = 1500 };
    Rig rig = impulse_response(RATE, 0.75, 2, (ReverbSettings){.decay = 1.5f});
    for (int i = 0; i < rig.outputs; i++) {
        double sum = 0, logs = 0;
        for (int bin = 1; bin <= BINS; bin++) {
            double power = power_at(rig.out[i], rig.frames, bin * 13.1 / RATE);
            sum += power;
            logs += log(power);
        }
        assert_between(exp(logs / BINS) / (sum / BINS), 0.48, 0.62);
    }
    rig_free(&rig);
}

static void favours_no_octave(void **state G_GNUC_UNUSED)
{
    for (int low = 125; low <= 8000; low *= 2) {
        Rig rig = impulse_response(RATE, 1, LINES, (ReverbSettings){.decay = 1.5f});
        keep_band(&rig, low, 2 * low);
        double sum = 0;
        for (int i = 0; i < rig.outputs; i++)
            sum += signal_energy(rig.out[i], rig.frames) / rig.outputs;
        assert_between(10 * log10(sum / (low / (RATE / 2.0))), -1, 1);
        rig_free(&rig);
    }
}

static void predelay_delays(void **state G_GNUC_UNUSED)
{
    Rig prompt = impulse_response(RATE, 0.2, 1, (ReverbSettings){1, 0.5f, 0});
    Rig late = impulse_response(RATE, 0.8, 1, (ReverbSettings){1, 0.5f, 0.5f});
    assert_between(peak(prompt.out[0], RATE / 200), 0.01, 1);
    assert_between(peak(late.out[0], RATE / 2), 0, 1e-9);
    for (int i = 0; i < prompt.frames; i++)
        assert_between(late.out[0][RATE / 2 + i] - prompt.out[0][i], -1e-7, 1e-7);
    rig_free(&prompt);
    rig_free(&late);
}

// Jumps between the extremes, sometimes before the last change is over.
static void run_restlessly(Rig *rig)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    while (rig->done < rig->frames) {
        ReverbSettings settings = {.decay = g_rand_boolean(random) ? 0.1f : 30};
        settings.damping = g_rand_boolean(random);
        settings.predelay = g_rand_double_range(random, 0, 0.5);
        double wait = g_rand_boolean(random) ? 0.001 : 0.1;
        run_until(rig, (double)rig->done / rig->rate + wait, settings);
    }
}

static void changes_make_no_click(void **state G_GNUC_UNUSED)
{
    for (size_t r = 0; r < G_N_ELEMENTS(rates); r++) {
        Rig rig = rig_new(rates[r], 3, LINES, (ReverbSettings){.decay = 1});
        for (int i = 0; i < rig.frames; i++) {
            double time = (double)i / rig.rate;
            rig.in[i] = 0.5 * sin(2 * G_PI * 100 * time) * pow(sin(fmin(time * 20, G_PI_2)), 2);
        }
        run_restlessly(&rig);
        for (int i = 0; i < rig.outputs; i++) {
            assert_between(peak(rig.out[i], rig.frames), 0.1, 10);
            signal_filter(rig.out[i], rig.frames, 2000.0 / rig.rate, true);
            assert_between(20 * log10(peak(rig.out[i], rig.frames)), -INFINITY, -75);
        }
        rig_free(&rig);
    }
}

static void a_change_carries_the_tail_on(void **state G_GNUC_UNUSED)
{
    ReverbSettings before = {.decay = 2}, after = {.decay = 30, .predelay = 0.1f};
    Rig rig = rig_new(RATE, 1.1, 1, before);
    rig.in[0] = 1;
    run_until(&rig, 0.5, before);
    run_until(&rig, 1.1, after);
    double fall = 10 * log10(signal_energy(rig.out[0] + RATE / 2, RATE / 10) /
                             signal_energy(rig.out[0] + RATE, RATE / 10));
    assert_between(fall, 0.5, 1.5); // 60 dB * 0.5 s / 30 s
    double step = 10 * log10(signal_energy(rig.out[0] + RATE * 4 / 10, RATE / 10) /
                             signal_energy(rig.out[0] + RATE / 2, RATE / 10));
    assert_between(step, 0, 3); // no more than the old decay would have taken
    rig_free(&rig);
}

static Rig restless_noise(SimdLevel level, int rate, int block)
{
    Rig rig = rig_at(level, rate, 0.8, LINES + 3, (ReverbSettings){.decay = 1});
    rig.block = block;
    fill_with_noise(rig.in, rig.frames);
    run_restlessly(&rig);
    return rig;
}

static void assert_alike(const Rig *a, const Rig *b, double tolerance)
{
    double worst = 0;
    for (int i = 0; i < a->outputs; i++)
        for (int at = 0; at < a->frames; at++)
            worst += fmax(fabsf(a->out[i][at] - b->out[i][at]) - worst, 0);
    assert_between(worst, 0, tolerance);
    assert_between(signal_energy(b->out[0], b->frames), 1, INFINITY);
}

static void blocks_and_instruction_sets_change_nothing(void **state G_GNUC_UNUSED)
{
    for (size_t r = 0; r < G_N_ELEMENTS(rates); r++) {
        Rig baseline = restless_noise(SIMD_BASELINE, rates[r], BLOCK_MAX);
        for (SimdLevel level = 0; level < SIMD_LEVELS; level++) {
            if (!simd_is_supported(level))
                continue;
            Rig whole = restless_noise(level, rates[r], BLOCK_MAX);
            Rig cut = restless_noise(level, rates[r], 3 * QUANTUM);
            assert_alike(&whole, &cut, 0);
            assert_alike(&whole, &baseline, 1e-5);
            rig_free(&whole);
            rig_free(&cut);
        }
        rig_free(&baseline);
    }
}

static void adds_to_the_outputs_asked_for(void **state G_GNUC_UNUSED)
{
    Reverb *reverb = reverb_new(RATE, SIMD_BASELINE);
    float buffer[BLOCK_MAX] = {0.25f};
    reverb_aim(reverb, (ReverbSettings){.decay = 1});
    reverb_run(reverb, NULL, (float *[]){buffer}, 1, (Block){0, BLOCK_MAX, BLOCK_MAX});
    assert_true(buffer[0] == 0.25f);
    assert_true(reverb_is_idle(reverb));
    reverb_free(reverb);
}

static void goes_idle_once_inaudible_and_stays_silent_when_reused(void **state G_GNUC_UNUSED)
{
    ReverbSettings first = {0.1f, 0, 0.4f}, second = {30, 0, 0.5f};
    Rig rig = rig_new(RATE, 3, 1, first);
    fill_with_noise(rig.in, rig.segment);
    do
        run_segment(&rig, first);
    while (!reverb_is_idle(rig.reverb) && rig.done < 2 * RATE);
    assert_between((double)rig.done / RATE, 0.4 + 0.1 * 90 / 60, 1.3);

    int reused = rig.done;
    reverb_reset(rig.reverb, second);
    run_until(&rig, 3, second);
    assert_between(peak(rig.out[0] + reused, rig.frames - reused), 0, 3.2e-6);
    rig_free(&rig);
}

static void reset_drops_a_tail(void **state G_GNUC_UNUSED)
{
    ReverbSettings settings = {8, 0.5f, 0.1f};
    Rig rig = rig_new(RATE, 1, 1, settings);
    fill_with_noise(rig.in, RATE / 4);
    run_until(&rig, 0.25, settings);
    assert_false(reverb_is_idle(rig.reverb));
    int reset = rig.done;
    reverb_reset(rig.reverb, settings);
    run_until(&rig, 1, settings);
    assert_between(peak(rig.out[0] + reset, rig.frames - reset), 0, 1e-9);
    rig_free(&rig);
}

// Arithmetic that ends in a denormal number raises the underflow flag.
static void never_goes_denormal(void **state G_GNUC_UNUSED)
{
    for (SimdLevel level = 0; level < SIMD_LEVELS; level++)
        for (int damping = 0; damping <= 1 && simd_is_supported(level); damping++) {
            ReverbSettings settings = {0.1f, damping, 0};
            Rig rig = rig_at(level, RATE, 3, LINES, settings);
            fill_with_noise(rig.in, RATE / 10);
            feclearexcept(FE_UNDERFLOW);
            run_until(&rig, 3, settings);
            assert_false(fetestexcept(FE_UNDERFLOW));
            rig_free(&rig);
        }
}

static void survives_input_that_is_not_a_number(void **state G_GNUC_UNUSED)
{
    ReverbSettings settings = {.decay = 0.3f};
    Rig rig = rig_new(RATE, 0.5, 1, settings);
    rig.in[0] = NAN, rig.in[1] = INFINITY, rig.in[2] = 1;
    run_until(&rig, 0.5, settings);
    assert_between(signal_energy(rig.out[0], rig.frames), 0.8, 1.2);
    rig_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decays_in_the_time_given),
        cmocka_unit_test(each_band_decays_in_its_own_time),
        cmocka_unit_test(bands_that_differ_wildly_still_die_away),
        cmocka_unit_test(damping_spares_the_middle),
        cmocka_unit_test(damping_shortens_the_highs),
        cmocka_unit_test(outputs_keep_the_power_and_are_uncorrelated),
        cmocka_unit_test(is_as_dense_as_noise_from_40_ms),
        cmocka_unit_test(each_of_many_outputs_has_its_own_tail),
        cmocka_unit_test(an_offset_is_not_magnified),
        cmocka_unit_test(is_as_flat_as_noise),
        cmocka_unit_test(favours_no_octave),
        cmocka_unit_test(predelay_delays),
        cmocka_unit_test(changes_make_no_click),
        cmocka_unit_test(a_change_carries_the_tail_on),
        cmocka_unit_test(blocks_and_instruction_sets_change_nothing),
        cmocka_unit_test(adds_to_the_outputs_asked_for),
        cmocka_unit_test(goes_idle_once_inaudible_and_stays_silent_when_reused),
        cmocka_unit_test(reset_drops_a_tail),
        cmocka_unit_test(never_goes_denormal),
        cmocka_unit_test(survives_input_that_is_not_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
