#include <glib.h>
#include <math.h>

#include "daemon/dsp/effects/trim.h"
#include "tests/support/signal.h"

enum { RATE = 48000, SEGMENT = 256, FRAMES = 128 * SEGMENT, CHANGE = 10 * SEGMENT };

static void run(Trim *trim, float *signal, int from, int to)
{
    for (int at = from, frames; at < to; at += frames) {
        frames = random_block_frames(SEGMENT - at % SEGMENT);
        trim_run(trim, (float *[]){signal + at}, (Block){at % SEGMENT, frames, SEGMENT});
    }
}

static void test_a_settled_trim_is_exact(void **state G_GNUC_UNUSED)
{
    static const int delays[] = {0, 1, 100, RATE / 2};
    for (size_t i = 0; i < G_N_ELEMENTS(delays); i++) {
        g_autofree float *in = signal_noise(FRAMES);
        g_autofree float *out = g_memdup2(in, FRAMES * sizeof *in);
        float gain = i % 2 ? 0.5F : 1;
        Trim *trim = trim_new(1, RATE);
        trim_set(trim, 0, gain, (double)delays[i] / RATE);
        trim_settle(trim);
        run(trim, out, 0, FRAMES);
        for (int at = 0; at < FRAMES; at++)
            assert_near(out[at], at < delays[i] ? 0 : gain * in[at - delays[i]], 0);
        trim_free(trim);
    }
}

// The first delay has no past to play, and the second change interrupts the first.
static void test_changes_make_no_click(void **state G_GNUC_UNUSED)
{
    enum { DELAY = 1800, SETTLED = 3 * CHANGE + SEGMENT + RATE / 40 };
    g_autofree float *in = signal_sine(FRAMES, 100.0 / RATE, 0.5);
    g_autofree float *out = g_memdup2(in, FRAMES * sizeof *in);
    Trim *trim = trim_new(1, RATE);
    run(trim, out, 0, CHANGE);
    trim_set(trim, 0, 1, 0.025);
    run(trim, out, CHANGE, 3 * CHANGE);
    trim_set(trim, 0, 0, 0);
    run(trim, out, 3 * CHANGE, 3 * CHANGE + SEGMENT);
    trim_set(trim, 0, 0.5F, (double)DELAY / RATE);
    run(trim, out, 3 * CHANGE + SEGMENT, FRAMES);
    assert_between(signal_click_db(out, FRAMES, RATE), -INFINITY, -70);
    for (int at = SETTLED; at < FRAMES; at++)
        assert_near(out[at], in[at - DELAY] / 2, 0);
    trim_free(trim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_settled_trim_is_exact),
        cmocka_unit_test(test_changes_make_no_click),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
