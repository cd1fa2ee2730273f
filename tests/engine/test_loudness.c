// The output's meter, on the tone cases of EBU Tech 3341. Each is a sine of 1 kHz in every channel.

#include "tests/support/stage.h"

typedef struct {
    double seconds, dbfs;
} Step;

typedef struct {
    double momentary, short_term, integrated;
} Reading;

// Not a mono file, which stereo would get 3 dB lower.
#define STEREO "[output]\nmeter = yes\n[sound both]\nloop = yes\n"

static Reading read_meter(double seconds)
{
    char *rest = (char *)stage_ask_text(seconds, "/output/loudness");
    double momentary = g_ascii_strtod(rest, &rest), short_term = g_ascii_strtod(rest, &rest);
    return (Reading){momentary, short_term, g_ascii_strtod(rest, NULL)};
}

// Plays the steps from `now`, and returns when they end.
static double play(double now, const Step *steps)
{
    // NOLINTNEXTLINE(*uninitialized*): the analyser misreads a compound literal
    for (; steps->seconds; now += steps++->seconds)
        stage_send(now, "/emitter/tone/db %g", steps->dbfs - decibels(TONE_AMPLITUDE));
    return now;
}

static void open_stereo(void)
{
    enum { FRAMES = 4800 };
    static float samples[2 * FRAMES];
    for (int i = 0; i < 2 * FRAMES; i++)
        samples[i] = (float)tone_at(1000, 0, floor(i / 2.0) / STAGE_RATE);
    soundfile_write_samples("both.wav", (ToneFile){.channels = 2, .frames = FRAMES}, samples);
    stage_open(STEREO);
    stage_send(0, "/emitter/tone/spawn both");
}

static void cases_1_to_5(void **state)
{
    (void)state;
    const Step cases[][6] = {
        {{20, -23}},
        {{20, -33}},
        {{10, -36}, {60, -23}, {10, -36}},
        {{10, -72}, {10, -36}, {60, -23}, {10, -36}, {10, -72}},
        {{20, -26}, {20.1, -20}, {20, -26}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        open_stereo();
        Reading reading = read_meter(play(0, cases[i]));
        double expected = i == 1 ? -33 : -23;
        assert_near(reading.integrated, expected, 0.1);
        if (i < 2) {
            assert_near(reading.momentary, expected, 0.1);
            assert_near(reading.short_term, expected, 0.1);
        }
    }
}

// The LFE plays too, and must not count.
static void case_6(void **state)
{
    (void)state;
    enum { FRAMES = 4800 };
    const double levels[] = {-28, -28, -24, -10, -30, -30};
    static float samples[6 * FRAMES];
    for (int i = 0; i < 6 * FRAMES; i++)
        samples[i] = (float)(tone_at(1000, 0, floor(i / 6.0) / STAGE_RATE) / TONE_AMPLITUDE *
                             pow(10, levels[i % 6] / 20));
    soundfile_write_samples("six.wav", (ToneFile){.channels = 6, .frames = FRAMES}, samples);
    stage_open("[output]\nlayout = 5.1\nmeter = yes\n");
    stage_send(0, "/play six loop 1");
    assert_near(read_meter(20).integrated, -23, 0.1);
}

static void cases_9_and_12(void **state)
{
    (void)state;
    open_stereo();
    double now = play(0, (Step[]){{1.34, -20}, {1.66, -30}, {0, 0}});
    for (int round = 0; round < 4; round++) {
        now = play(now, (Step[]){{1.34, -20}, {1.66, -30}, {0, 0}});
        assert_near(read_meter(now).short_term, -23, 0.1);
    }
    for (int round = 0; round < 25; round++) {
        now = play(now, (Step[]){{0.18, -20}, {0.22, -30}, {0, 0}});
        if (round > 1)
            assert_near(read_meter(now).momentary, -23, 0.1);
    }
}

// A quarter of the rate at 45 degrees, whose samples are all 3 dB under its peaks: case 16.
static void true_peaks_are_read_and_limited_and_the_meter_starts_anew(void **state)
{
    (void)state;
    enum { FRAMES = 4800 };
    static float samples[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        samples[i] = (float)(0.5 * sin(M_PI / 2 * i + M_PI / 4));
    soundfile_write_samples("between.wav", (ToneFile){.frames = FRAMES}, samples);
    stage_open(MONO);
    assert_string_equal(stage_ask_text(0, "/output/loudness"), "");
    stage_send(0,
               "/emitter/e/spawn between loop 1 gain 0 | /emitter/e/gain 4 0.1 | /output/meter 1");
    assert_near(stage_ask(1, "/output/reduction"), decibels(2) + 1, 0.1);
    assert_between(stage_ask(1, "/output/true_peak"), -1.4, -0.8);
    stage_send(1, "/emitter/e/gain 1 | /at 1 /output/meter 1");
    assert_between(stage_ask(3, "/output/true_peak"), -6.4, -5.8);
    assert_near(stage_ask(3, "/output/reduction"), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_1_to_5),
        cmocka_unit_test(case_6),
        cmocka_unit_test(cases_9_and_12),
        cmocka_unit_test(true_peaks_are_read_and_limited_and_the_meter_starts_anew),
    };
    return stage_run_tests(tests);
}
