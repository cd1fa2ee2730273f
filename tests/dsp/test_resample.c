#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/dsp/kernels/resample.h"
#include "daemon/dsp/kernels/sinc.h"
#include "tests/support/signal.h"

enum { RATE = 48000, ONE = 1 << POSITION_BITS, TONE_FRAMES = 2048, TRIALS = 400 };

static Resampler *cubics[SIMD_LEVELS], *sincs[SIMD_LEVELS];

static int make_resamplers(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        cubics[level] = resampler_new(level, false);
        sincs[level] = resampler_new(level, true);
    }
    return 0;
}

static int free_resamplers(void **state)
{
    (void)state;
    for (int level = 0; level < SIMD_LEVELS; level++) {
        resampler_free(cubics[level]);
        resampler_free(sincs[level]);
    }
    return 0;
}

static double reference_cubic(const float *in, double t)
{
    double sum = 0;
    for (int tap = -1; tap <= 2; tap++) {
        double weight = 1;
        for (int other = -1; other <= 2; other++)
            weight *= other == tap ? 1 : (t - other) / (tap - other);
        sum += weight * in[tap];
    }
    return sum;
}

static double reference_sinc(const Interpolator *sinc, const float *in, double t)
{
    int taps = sinc->before + 1 + sinc->after, phase = (int)(t * SINC_PHASES);
    double blend = t * SINC_PHASES - phase, sum = 0;
    for (int tap = 0; tap < taps; tap++) {
        const float *weight = sinc->table + sinc_index(taps, phase, tap);
        sum += in[tap - sinc->before] * (weight[0] + blend * weight[SINC_GROUP]);
    }
    return sum;
}

static int32_t random_step(void)
{
    return (int32_t)(ONE * exp2(random_below(2) ? random_between(-5, 3) : random_between(-1, 1)));
}

// A random block, with no more input than its interpolator declares.
typedef struct {
    const Interpolator *interpolator;
    Stride stride;
    int frames;
    float *memory, *in, *out;
} Trial;

static Trial trial_run(const Resampler *resampler)
{
    Trial trial = {.frames = random_block_frames(BLOCK_MAX)};
    int32_t first = random_step(), last = random_below(2) ? first : random_step();
    trial.stride = (Stride){random_below(ONE), first, (last - first) / trial.frames};
    trial.interpolator = resampler_choose(resampler, first > last ? first : last);
    int lead = trial.interpolator->before + (random_below(2) ? 0 : random_below(16));
    int span = (int)(stride_position(trial.stride, trial.frames - 1) / ONE) + 1;
    trial.memory = signal_noise(lead + span + trial.interpolator->after);
    trial.in = trial.memory + lead;
    trial.out = signal_silence(trial.frames);
    interpolator_run(trial.interpolator, trial.out, trial.in, trial.stride, trial.frames, NULL);
    return trial;
}

static void trial_free(Trial *trial)
{
    free(trial->memory);
    free(trial->out);
}

static void compare_with_reference(const Resampler *resampler, bool is_sinc)
{
    Trial trial = trial_run(resampler);
    int64_t position = trial.stride.fraction, step = trial.stride.step;
    for (int i = 0; i < trial.frames; i++) {
        const float *in = trial.in + position / ONE;
        double t = (double)(position % ONE) / ONE;
        double expected =
            is_sinc ? reference_sinc(trial.interpolator, in, t) : reference_cubic(in, t);
        assert_near(trial.out[i], expected, 1e-6);
        position += step;
        step += trial.stride.accel;
    }
    trial_free(&trial);
}

static void kernels_match_the_references(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        for (int i = 0; i < TRIALS; i++) {
            compare_with_reference(cubics[level], false);
            compare_with_reference(sincs[level], true);
        }
    }
}

static void compare_with_pieces(const Resampler *resampler)
{
    Trial trial = trial_run(resampler);
    _Alignas(64) float piece[BLOCK_MAX];
    for (int at = 0, frames; at < trial.frames; at += frames) {
        frames = random_block_frames(trial.frames - at);
        int64_t position = stride_position(trial.stride, at);
        Stride rest = {position % ONE, trial.stride.step + at * trial.stride.accel,
                       trial.stride.accel};
        interpolator_run(trial.interpolator, piece, trial.in + position / ONE, rest, frames, NULL);
        assert_memory_equal(piece, trial.out + at, frames * sizeof *piece);
    }
    trial_free(&trial);
}

static void splitting_a_block_changes_nothing(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        for (int i = 0; i < TRIALS; i++) {
            compare_with_pieces(cubics[level]);
            compare_with_pieces(sincs[level]);
        }
    }
}

// The widest window, and the last fraction before it would slip.
static void cubic_is_right_at_the_top_of_its_slow_range(void **state)
{
    (void)state;
    float *in = signal_noise(128);
    _Alignas(64) float out[QUANTUM];
    for (int level = 0; level < simd_level_count(); level++) {
        Stride stride = {ONE - 1, resampler_choose(cubics[level], 1)->fastest_step, 0};
        interpolator_run(resampler_choose(cubics[level], stride.step), out, in + 1, stride, QUANTUM,
                         NULL);
        for (int i = 0; i < QUANTUM; i++) {
            int64_t position = stride_position(stride, i);
            double t = (double)(position % ONE) / ONE;
            assert_near(out[i], reference_cubic(in + 1 + position / ONE, t), 1e-6);
        }
    }
    free(in);
}

static void every_speed_has_an_interpolator_within_the_reach(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        for (int32_t step = ONE / 32; step <= RESAMPLE_SPEED_MAX * ONE; step += ONE / 32) {
            for (int is_sinc = 0; is_sinc < 2; is_sinc++) {
                const Interpolator *it = resampler_choose((is_sinc ? sincs : cubics)[level], step);
                assert_true(it->fastest_step >= step);
                assert_in_range(it->before, 1, RESAMPLE_REACH_MAX);
                assert_in_range(it->after, 1, RESAMPLE_REACH_MAX);
            }
        }
    }
}

// What becomes of a full-scale sine.
static Tone play_tone(const Resampler *resampler, double hz, double speed)
{
    int32_t step = (int32_t)(speed * ONE);
    float *in = signal_sine((int)(TONE_FRAMES * speed) + 2 * RESAMPLE_REACH_MAX + 2, hz / RATE, 1);
    _Alignas(64) float out[TONE_FRAMES];
    for (int at = 0; at < TONE_FRAMES; at += BLOCK_MAX) {
        int64_t position = (int64_t)at * step + ONE / 3;
        interpolator_run(resampler_choose(resampler, step), out + at,
                         in + RESAMPLE_REACH_MAX + position / ONE,
                         (Stride){position % ONE, step, 0}, BLOCK_MAX, NULL);
    }
    free(in);
    return signal_tone(out, TONE_FRAMES, hz / RATE * step / ONE);
}

static double purity_db(Tone tone)
{
    return decibels(tone.amplitude / tone.rest);
}

static double level_db(Tone tone)
{
    return decibels(hypot(tone.amplitude, tone.rest));
}

static void cubic_has_the_quality_of_four_points(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        assert_between(purity_db(play_tone(cubics[level], 1000, 0.917)), 112, 114);
        assert_between(purity_db(play_tone(cubics[level], 10000, 0.917)), 33, 35);
        assert_near(decibels(play_tone(cubics[level], 16000, 0.917).amplitude), -1.8, 0.1);
    }
}

// Up to 16 kHz, as it goes in or comes out, whichever is higher.
static void sinc_is_pure_and_flat_at_every_speed(void **state)
{
    (void)state;
    static const double tones[] = {1000, 10000, 16000};
    for (int level = 0; level < simd_level_count(); level++) {
        for (int semitone = -24; semitone < 36; semitone++) {
            double speed = exp2((semitone + 0.05) / 12);
            for (int i = 0; i < 3; i++) {
                Tone tone = play_tone(sincs[level], tones[i] / fmax(1, speed), speed);
                assert_between(purity_db(tone), 80, INFINITY);
                assert_near(decibels(tone.amplitude), 0, 0.5);
            }
        }
    }
}

static void sinc_rejects_what_would_alias(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        assert_between(level_db(play_tone(sincs[level], 18000, 1.5)), -INFINITY, -70);
        assert_between(level_db(play_tone(sincs[level], 18000, 2)), -INFINITY, -70);
        for (int semitone = 3; semitone <= 36; semitone++) {
            double speed = exp2(semitone / 12.0);
            // Anything from here up would fold to 20 kHz or below.
            double hz = random_between((RATE - 20000) / speed, RATE / 2.0);
            assert_between(level_db(play_tone(sincs[level], hz, speed)), -INFINITY, -77);
        }
    }
}

// Every block has another table, or none.
static void changing_tables_makes_no_click(void **state)
{
    (void)state;
    enum { FRAMES = 64 * BLOCK_MAX };
    float *in = signal_sine(FRAMES + 2 * RESAMPLE_REACH_MAX, 100.0 / RATE, 0.5);
    float *out = signal_silence(FRAMES);
    for (int level = 0; level < simd_level_count(); level++) {
        memcpy(out, in + RESAMPLE_REACH_MAX, FRAMES * sizeof *out);
        for (int at = 0; at < FRAMES; at += BLOCK_MAX * (1 + random_below(2)))
            interpolator_run(resampler_choose(sincs[level], random_step()), out + at,
                             in + RESAMPLE_REACH_MAX + at, (Stride){0, ONE, 0}, BLOCK_MAX, NULL);
        assert_between(signal_click_db(out, FRAMES, RATE), -INFINITY, -90);
    }
    free(in);
    free(out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_match_the_references),
        cmocka_unit_test(splitting_a_block_changes_nothing),
        cmocka_unit_test(cubic_is_right_at_the_top_of_its_slow_range),
        cmocka_unit_test(every_speed_has_an_interpolator_within_the_reach),
        cmocka_unit_test(cubic_has_the_quality_of_four_points),
        cmocka_unit_test(sinc_is_pure_and_flat_at_every_speed),
        cmocka_unit_test(sinc_rejects_what_would_alias),
        cmocka_unit_test(changing_tables_makes_no_click),
    };
    return cmocka_run_group_tests(tests, make_resamplers, free_resamplers);
}
