// What a sound's file brings to it: its loop, its length and its channels.

#include "tests/support/stage.h"

// `ramp` rises by an eighth each second.
static double place_at(double seconds)
{
    return 8 * stage_sample(0, seconds);
}

static void loop_points_bound_the_loop_from_the_next_start(void **state)
{
    (void)state;
    static const char *const modes[] = {"no", "yes"};
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        stage_open(MONO "[sound ramp]\nloop = yes\nloop_points = 1 1.5\n");
        stage_send(0, "/emitter/a/spawn ramp stream %s", modes[i]);
        assert_near(place_at(0.75), 0.75, 1e-5);
        stage_send(1, "/sound/ramp/loop_points 3 0");
        assert_near(place_at(1.75), 1.25, 1e-5);
        assert_near(stage_ask(3.1, "/emitter/a/time"), 1.1, 1e-4);

        stage_send(4, "/emitter/a/play");
        assert_near(place_at(7.5), 3.5, 1e-5);
        assert_near(place_at(9.25), 3.25, 1e-5);
    }
}

static void two_sounds_may_loop_one_file_differently(void **state)
{
    (void)state;
    stage_open(MONO "[sound early]\nfile = ramp.wav\nloop = yes\nloop_points = 0 1\n"
                    "[sound late]\nfile = ramp.wav\nloop = yes\nloop_points = 1.75 2\n");
    stage_send(0, "/play early | /play late");
    assert_near(place_at(2.6), 0.6 + 1.85, 1e-5);
}

static void loop_points_must_leave_a_loop(void **state)
{
    (void)state;
    stage_open(MONO);
    assert_contains(stage_refuse(0, "/sound/ramp/loop_points 2 1"), "must end after it begins");
    stage_send(0, "/sound/ramp/loop_points 5 6");
    stage_send(0, "/play ramp loop 1");
    assert_near(place_at(4.5), 0.5, 1e-5);
    assert_contains(stage_log(), "is 4 seconds long, so loop_points 5 6 leave nothing");
}

static void a_sound_is_as_long_as_its_longest_file(void **state)
{
    (void)state;
    stage_open(MONO "[sound two]\nfile = blip.wav\nfile = noise1.wav\n[sound live]\ninput = 1\n"
                    "[server]\nmemory = 1\n");
    assert_near(stage_ask(0, "/sound/two/length"), 2, 0);
    assert_near(stage_ask(0, "/sound/hum44/length"), 1, 0);
    assert_near(stage_ask(0, "/sound/ramp/length"), 4, 0);
    assert_string_equal(stage_ask_text(0, "/sound/live/length"), "");
    stage_refuse(0, "/sound/ramp/length 3");
}

static void all_64_channels_of_a_file_are_heard(void **state)
{
    (void)state;
    enum { CHANNELS = 64, HERTZ = 100 };
    soundfile_write("wide.wav", (ToneFile){0, STAGE_RATE, CHANNELS, STAGE_RATE, HERTZ});
    stage_open(MONO);
    stage_send(0, "/play wide gain 0.1");
    for (int channel = 0; channel < CHANNELS; channel++)
        assert_near(stage_amplitude(0, HERTZ * (channel + 1), 0.2, 0.7),
                    0.1 * TONE_AMPLITUDE / sqrt(CHANNELS), 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loop_points_bound_the_loop_from_the_next_start),
        cmocka_unit_test(two_sounds_may_loop_one_file_differently),
        cmocka_unit_test(loop_points_must_leave_a_loop),
        cmocka_unit_test(a_sound_is_as_long_as_its_longest_file),
        cmocka_unit_test(all_64_channels_of_a_file_are_heard),
    };
    return stage_run_tests(tests);
}
