#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/dsp/effects/lowpass.h"
#include "daemon/dsp/kernels/mix.h"
#include "tests/support/signal.h"

enum { RATE = 48000, SEGMENT = 256 };

static const int rates[] = {8000, 22050, 32000, 42000, 44100, 48000, 96000, 192000};
enum { RATES = sizeof rates / sizeof *rates };

static float random_cutoff(void)
{
    return LOWPASS_LOWEST_HZ * pow(2000, random_between(0, 1));
}

// One segment in place, in random blocks, as the engine would.
static void filter_segment(SimdLevel level, Lowpass *filter, float hz, float *signal, int rate)
{
    int segment = segment_frames(rate);
    lowpass_aim(filter, hz, rate);
    for (int at = 0, frames; at < segment && !lowpass_is_open(filter); at += frames) {
        frames = random_block_frames(segment - at);
        float *row = signal + at;
        lowpass_kernels(level)->run(&filter, (const float *[]){row}, &row, 1,
                                    (Block){at, frames, segment});
    }
}

// The bilinear transform of a Butterworth section, in direct form.
static void assert_is_filtered(const float *out, const float *in, int frames, double hz)
{
    double k = tan(M_PI * hz / RATE), x1 = 0, x2 = 0, y1 = 0, y2 = 0;
    for (int i = 0; i < frames; i++) {
        double y = (k * k * (in[i] + 2 * x1 + x2) - 2 * (k * k - 1) * y1 -
                    (1 - M_SQRT2 * k + k * k) * y2) /
                   (1 + M_SQRT2 * k + k * k);
        assert_near(out[i], y, 5e-6);
        x2 = x1;
        x1 = in[i];
        y2 = y1;
        y1 = y;
    }
}

static void compare_a_batch_with_the_reference(SimdLevel level)
{
    int count = 1 + random_below(MIX_GROUP), frames = random_block_frames(BLOCK_MAX);
    Lowpass filters[MIX_GROUP], *pointers[MIX_GROUP];
    float *memory[MIX_GROUP], *out[MIX_GROUP], hz[MIX_GROUP];
    const float *in[MIX_GROUP];
    for (int r = 0; r < count; r++) {
        int offset = random_below(16);
        memory[r] = signal_noise(offset + frames);
        in[r] = memory[r] + offset;
        out[r] = signal_silence(frames);
        hz[r] = random_cutoff();
        pointers[r] = &filters[r];
        lowpass_reset(&filters[r], hz[r], RATE);
    }
    lowpass_kernels(level)->run(pointers, in, out, count, (Block){0, frames, SEGMENT});
    for (int r = 0; r < count; r++) {
        assert_is_filtered(out[r], in[r], frames, hz[r]);
        free(memory[r]);
        free(out[r]);
    }
}

static void batches_match_the_reference(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        for (int n = 0; n < 100; n++)
            compare_a_batch_with_the_reference(level);
    }
}

static double gain_db_at_cutoff(SimdLevel level, float hz, int rate)
{
    int segment = segment_frames(rate), frames = (int)(6 * rate / hz / segment + 10) * segment;
    float *signal = signal_sine(frames, hz / rate, 1);
    Lowpass filter;
    lowpass_reset(&filter, LOWPASS_OPEN_HZ, rate);
    for (int at = 0; at < frames; at += segment)
        filter_segment(level, &filter, hz, signal + at, rate);
    Tone tone = signal_tone(signal + frames / 2, frames / 2, hz / rate);
    free(signal);
    return decibels(tone.amplitude);
}

static void half_the_power_passes_at_the_cutoff(void **state)
{
    (void)state;
    static const float cutoffs[] = {10, 300, 3500, 19000};
    for (int level = 0; level < simd_level_count(); level++) {
        for (int r = 0; r < RATES; r++)
            for (int c = 0; c < 4 && cutoffs[c] < 0.45 * rates[r]; c++)
                assert_near(gain_db_at_cutoff(level, cutoffs[c], rates[r]), -3.01, 0.02);
    }
}

// Mostly between the extremes, and held for anything from one segment to ten.
static double click_db_of_jumps(SimdLevel level, int rate)
{
    int segment = segment_frames(rate), frames = 300 * segment;
    float *signal = signal_sine(frames, 100.0 / rate, 0.5), hz = LOWPASS_OPEN_HZ;
    Lowpass filter;
    lowpass_reset(&filter, hz, rate);
    for (int at = 0; at < frames; at += segment) {
        float choices[] = {LOWPASS_LOWEST_HZ, LOWPASS_OPEN_HZ, random_cutoff()};
        hz = random_below(2) ? choices[random_below(3)] : hz;
        filter_segment(level, &filter, hz, signal + at, rate);
    }
    double click = signal_click_db(signal, frames, rate);
    free(signal);
    return click;
}

static void no_jump_clicks(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        for (int r = 0; r < RATES; r++)
            assert_between(click_db_of_jumps(level, rates[r]), -INFINITY, -60);
    }
}

// From the start of the segment in which the request came, to that of the first one that is
// settled.
static double seconds_to_reach(float from_hz, float to_hz, int rate)
{
    Lowpass filter, settled;
    lowpass_reset(&filter, from_hz, rate);
    lowpass_reset(&settled, to_hz, rate);
    int segments = 0;
    do {
        lowpass_aim(&filter, to_hz, rate);
    } while (++segments < 100 && !spline_is_steady(&filter.darkness));
    assert_true(filter.darkness.present == settled.darkness.present);
    assert_int_equal(lowpass_is_open(&filter), to_hz >= LOWPASS_OPEN_HZ);
    return (double)segments * segment_frames(rate) / rate;
}

static void the_widest_change_is_in_time(void **state)
{
    (void)state;
    for (int rate = 8000; rate <= 192000; rate += 50) {
        assert_between(seconds_to_reach(LOWPASS_OPEN_HZ, LOWPASS_LOWEST_HZ, rate), 0, 0.025);
        assert_between(seconds_to_reach(LOWPASS_LOWEST_HZ, LOWPASS_OPEN_HZ, rate), 0, 0.025);
    }
}

// One filter runs alone in random blocks. Its twin runs whole segments beside a restless neighbour.
static void neither_blocks_nor_neighbours_matter(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        Lowpass alone, twin, neighbour;
        lowpass_reset(&alone, 500, RATE);
        twin = neighbour = alone;
        float hz = 500;
        for (int segment = 0; segment < 100; segment++) {
            float *signal = signal_noise(SEGMENT);
            _Alignas(64) float out[2][SEGMENT];
            hz = segment % 6 ? hz : random_cutoff();
            lowpass_aim(&twin, hz, RATE);
            lowpass_aim(&neighbour, random_cutoff(), RATE);
            lowpass_kernels(level)->run(
                (Lowpass *[]){&neighbour, &twin}, (const float *[]){signal, signal},
                (float *[]){out[0], out[1]}, 2, (Block){0, SEGMENT, SEGMENT});
            filter_segment(level, &alone, hz, signal, RATE);
            assert_memory_equal(signal, out[1], sizeof out[1]);
            free(signal);
        }
    }
}

static void it_recovers_from_a_sample_that_is_not_finite(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        float *signal = signal_sine(3 * SEGMENT, 200.0 / RATE, 0.5);
        signal[5] = NAN;
        Lowpass filter;
        lowpass_reset(&filter, 5000, RATE);
        for (int at = 0; at < 3 * SEGMENT; at += SEGMENT)
            filter_segment(level, &filter, 5000, signal + at, RATE);
        assert_near(signal_peak(signal + 2 * SEGMENT, SEGMENT), 0.5, 0.001);
        free(signal);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_match_the_reference),
        cmocka_unit_test(half_the_power_passes_at_the_cutoff),
        cmocka_unit_test(no_jump_clicks),
        cmocka_unit_test(the_widest_change_is_in_time),
        cmocka_unit_test(neither_blocks_nor_neighbours_matter),
        cmocka_unit_test(it_recovers_from_a_sample_that_is_not_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
