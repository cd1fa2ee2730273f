// The echo kernel, against a sine whose delay is worked out for each frame.

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/dsp/kernels/echo.h"
#include "tests/support/signal.h"

enum { SEGMENT = 256, SEGMENTS = 24, FRAMES = SEGMENT * SEGMENTS, RING = 8192 };

// Returns the ring's first channel, for free(). `delays` has one for the start of each segment, and
// one more.
static float *echo_of(SimdLevel level, const float *signal, const float *delays, int channels,
                      int longest_block)
{
    EchoRing ring = {.channel_count = channels, .size = RING};
    Echo echo = {0};
    for (int i = 0; i < channels; i++) {
        ring.channels[i] = signal_silence(RING);
        echo.gains[i] = spline_holding(1.0F + (float)i);
    }
    echo_place(&echo.delay, delays[0]);
    for (int segment = 0; segment < SEGMENTS; segment++, ring.head += SEGMENT) {
        echo_slide(&echo.delay, delays[segment + 1]);
        for (Block block = {0, 0, SEGMENT}; block.first < SEGMENT; block.first += block.frames) {
            int left = SEGMENT - block.first;
            block.frames = longest_block < left ? random_block_frames(longest_block) : left;
            // A copy of its exact size, so that AddressSanitizer sees any read beyond it.
            float *in = signal_silence(ECHO_HISTORY + block.frames);
            memcpy(in, signal + ring.head + block.first,
                   (ECHO_HISTORY + block.frames) * sizeof *in);
            SIMD_PICK(echo_kernels, level)->add(&ring, &echo, in + ECHO_HISTORY, block);
            free(in);
        }
    }
    for (int i = 1; i < channels; i++) {
        for (int frame = 0; frame < RING; frame++)
            assert_near(ring.channels[i][frame], (1 + i) * ring.channels[0][frame], 1e-5);
        free(ring.channels[i]);
    }
    return ring.channels[0];
}

static void a_whole_delay_is_exact(void **state)
{
    (void)state;
    const int wanted[] = {0, 1, 15, 16, 17, 700};
    float *noise = signal_noise(ECHO_HISTORY + FRAMES), delays[SEGMENTS + 1];
    for (int level = 0; level < simd_level_count(); level++) {
        for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
            for (int segment = 0; segment <= SEGMENTS; segment++)
                delays[segment] = (float)wanted[i];
            float *out = echo_of(level, noise, delays, 1 << i % 3, 64);
            assert_memory_equal(out + wanted[i], noise + ECHO_HISTORY,
                                (FRAMES - QUANTUM) * sizeof *out);
            free(out);
        }
    }
    free(noise);
}

// A frame that was left out or written twice would be wrong by the whole signal.
static void a_sliding_delay_leaves_no_gap_whatever_the_blocks(void **state)
{
    (void)state;
    const double frequency = 0.002, most = ECHO_SLIDE_MAX * SEGMENT;
    float *sine = signal_sine(ECHO_HISTORY + FRAMES, frequency, 1), delays[SEGMENTS + 1];
    for (int round = 0; round < 30 * random_rounds(); round++) {
        SimdLevel level = round % simd_level_count();
        double slope = round % 5 ? random_between(-most, most) : round % 2 ? most : -most;
        delays[0] = (float)(random_between(0, 20) + fmax(-slope * SEGMENTS, 0));
        for (int segment = 0; segment < SEGMENTS; segment++)
            delays[segment + 1] = fmaxf(delays[segment] + (float)slope, 0);
        float *whole = echo_of(level, sine, delays, 2, SEGMENT),
              *cut = echo_of(level, sine, delays, 2, 48);
        for (int frame = 300; frame < FRAMES - SEGMENT; frame++) {
            // What left at time t arrives at t + delay(t).
            double left = (frame - delays[0]) / (1 + slope / SEGMENT);
            assert_near(whole[frame], sin(2 * M_PI * frequency * (left + ECHO_HISTORY)), 0.02);
            assert_near(cut[frame], whole[frame], 0);
        }
        free(whole);
        free(cut);
    }
    free(sine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_delay_is_exact),
        cmocka_unit_test(a_sliding_delay_leaves_no_gap_whatever_the_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
