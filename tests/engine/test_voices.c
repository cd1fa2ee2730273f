// Virtual emitters, and who gets a voice.

#include "tests/support/stage.h"

static void a_loop_that_leaves_range_returns_where_the_clock_says(void **state)
{
    (void)state;
    const char *const spawns[] = {"", "pitch 3.7", "curves bend", "stream yes pitch -1"};
    for (size_t i = 0; i < G_N_ELEMENTS(spawns); i++) {
        g_autofree float *stayed = NULL;
        for (int leaves = 0; leaves < 2; leaves++) {
            stage_open(MONO "[curve bend]\ninput = p\noutput = pitch\npoints = 0 0, 1 5\n");
            stage_send(0.001, "/emitter/a/spawn noise1 0 0 2 loop 1 max_distance 50 %s", spawns[i]);
            stage_send(1, "/listener/position %d 0 0", leaves * 1000);
            stage_send(2, "/param/p 1 1");
            stage_send(3.5, "/emitter/a/pitch -2 %zu", i % 2);
            assert_near(stage_ask(5, "/status/virtual"), leaves, 0);
            stage_send(7.3, "/listener/position 0 0 0");
            stayed = stayed ? stayed : stage_copy(0, 7.325, 9);
        }
        assert_between(stage_rms(0, 7.325, 9), 0.1, 1);
        assert_below(stage_difference_db(stayed, 0, 7.325, 9), -90);
    }
}

static void on_return_restart_begins_again_and_keeps_a_one_shot_waiting(void **state)
{
    (void)state;
    stage_open(
        MONO
        "[emitter a]\nsound = ramp\nposition = 100 0 0\nrolloff = linear\non_return = restart\n");
    stage_send(5, "/listener/position 100 0 0");
    stage_send(6, "/listener/position 0 0 0");
    stage_send(7, "/listener/position 100 0 0");
    assert_near(stage_sample(0, 5.5) * 8, 0.5, 0.006);
    assert_near(stage_sample(0, 7.25) * 8, 0.25, 0.006);
}

static void an_emitter_that_comes_into_range_is_heard(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/a/spawn flat 100 0 0 loop 1 rolloff linear");
    stage_send(1, "/emitter/a/position 1 0 0");
    stage_send(2, "/emitter/a/position 100 0 0");
    stage_send(3, "/emitter/a/min_distance 200 | /emitter/a/max_distance 300");
    assert_near(stage_gain(1.025), 1, 1e-6);
    assert_near(stage_gain(2.025), 0, 0);
    assert_near(stage_gain(3.025), 1, 1e-6);
}

static void priority_wins_and_then_loudness_with_hysteresis(void **state)
{
    (void)state;
    stage_open(MONO "[server]\nvoices = 2\n[sound flat]\nloop = yes\n");
    stage_send(0, "/emitter/b/spawn flat gain 0.1 | /emitter/c/spawn flat gain 0.11");
    stage_send(0, "/emitter/a/spawn flat gain 0.01 voice_priority 1");
    assert_contains(stage_ask_text(0.5, "/emitter/b/explain"), "silent: no voice");
    stage_send(1, "/emitter/b/gain 0.13");
    stage_send(2, "/emitter/b/gain 0.2");
    stage_send(3, "/emitter/a/kill");
    assert_near(stage_gain(0), 0.12, 1e-6);
    assert_near(stage_gain(1.5), 0.12, 1e-6);
    assert_near(stage_gain(2.03), 0.21, 1e-6);
    assert_near(stage_gain(3.03), 0.31, 1e-6);
}

// 128 voices may have 800 channels, which is 100 beds of 8.
static void a_priority_takes_as_many_voices_as_its_channels_need(void **state)
{
    (void)state;
    soundfile_write("bed8.wav", (ToneFile){.channels = 8, .frames = STAGE_RATE, .hertz = 100});
    soundfile_write("bed16.wav", (ToneFile){.channels = 16, .frames = STAGE_RATE, .hertz = 100});
    static const struct {
        const char *sound;
        int channels, beds_left;
    } cases[] = {{"flat", 1, 99}, {"bed8", 8, 99}, {"bed16", 16, 98}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        stage_open(MONO "[server]\nvoices = 128\n");
        for (int bed = 0; bed < 101; bed++)
            stage_send(0, "/emitter/%d/spawn bed8 loop 1 gain %g", bed, bed < 100 ? 1e-4 : 5e-5);
        assert_near(stage_ask(0.5, "/status/voices"), 100, 0);
        assert_contains(stage_ask_text(0.5, "/emitter/100/explain"), "silent: no voice");
        stage_send(1, "/emitter/vip/spawn %s loop 1 voice_priority 100", cases[i].sound);
        assert_near(stage_ask(1, "/status/voices"), cases[i].beds_left + 1, 0);
        assert_near(stage_ask(1.5, "/status/voices"), cases[i].beds_left + 1, 0);
        assert_between(stage_rms(0, 1, 1.01), 0.1, 2);
        assert_between(stage_rms(0, 1.5, 2), 0.1, 2);
    }
}

static void a_voice_is_not_taken_unless_that_makes_enough_room(void **state)
{
    (void)state;
    soundfile_write("bed8.wav", (ToneFile){.channels = 8, .frames = STAGE_RATE, .hertz = 100});
    stage_open(MONO "[server]\nvoices = 128\n");
    for (int bed = 0; bed < 99; bed++)
        stage_send(0, "/emitter/%d/spawn bed8 loop 1 gain 1e-4 voice_priority 2", bed);
    stage_send(0, "/emitter/weak/spawn flat loop 1");
    stage_send(0, "/emitter/strong/spawn hum loop 1 gain 1e-4 voice_priority 2");
    stage_send(1, "/emitter/middle/spawn bed8 loop 1 voice_priority 1");
    assert_contains(stage_ask_text(1.5, "/emitter/middle/explain"), "silent: no voice");
    assert_near(stage_gain(1.5), 1, 0.1);
}

static void losing_and_regaining_a_voice_makes_no_click(void **state)
{
    (void)state;
    stage_open(MONO "[server]\nvoices = 1\n[sound hum]\nloop = yes\n");
    stage_send(0, "/emitter/a/spawn hum gain 0.5 | /emitter/b/spawn hum offset 0.003 gain 0.1");
    for (int i = 1; i < 40; i++)
        stage_send(i * 0.0313, "/emitter/b/gain %g", i % 2 ? 1 : 0.1);
    assert_below(stage_click_db(0, 0.01, 1.5), NO_CLICK);
}

static void a_burst_of_one_shots_leaves_the_music_untouched(void **state)
{
    (void)state;
    g_autofree float *alone = NULL;
    for (int shots = 0; shots <= 1000; shots += 1000) {
        stage_open("[server]\nvoices = 16\n");
        stage_send(0, "/play noise1 loop 1 speakers left voice_priority 1 gain 0.01");
        for (int i = 0; i < shots; i++)
            stage_send(0.5 + i * 1e-4, "/play tone speakers right gain %g",
                       random_between(0.02, 0.05));
        assert_near(stage_ask(0.7, "/status/voices"), shots ? 16 : 1, 0);
        assert_near(stage_ask(0.7, "/status/emitters"), 1 + shots, 0);
        assert_near(stage_ask(1.62, "/status/emitters"), 1, 0);
        alone = alone ? alone : stage_copy(0, 0, 2);
    }
    assert_below(stage_difference_db(alone, 0, 0, 2), -200);
    assert_between(stage_peak(1, 0.5, 1.5), 0.02, 1);
    assert_near(stage_peak(1, 1.6, 2), 0, 0);
}

static void a_one_shot_without_a_voice_keeps_time_and_expires(void **state)
{
    (void)state;
    stage_open(MONO "[server]\nvoices = 1\n");
    stage_send(0, "/server/subscribe /event/ended | /play flat voice_priority 1 gain 0.5");
    stage_send(0.1, "/emitter/lost/spawn blip | /emitter/late/spawn ramp");
    stage_send(0.1, "/emitter/far/spawn flat 99 0 0 rolloff linear");
    assert_near(stage_sample(0, 2) * 8, 1.9, 1e-5);
    assert_near(stage_peak(0, 0, 1), 0.25, 0);
    assert_string_equal(stage_replies(),
                        "0.2 /event/ended lost finished\n1.1 /event/ended far finished\n");
}

static void a_full_pool_is_refused_and_ended_emitters_make_room(void **state)
{
    (void)state;
    stage_open(MONO "[server]\nemitters = 3\n");
    stage_send(0, "/emitter/a/spawn blip | /play blip");
    assert_contains(stage_refuse(0, "/emitter/b/spawn blip | /play blip"), "raise `emitters`");
    assert_near(stage_ask(0, "/status/emitters"), 2, 0);
    for (int i = 1; i < 20; i++)
        stage_send(i * 0.2, "/emitter/x%d/spawn blip | /emitter/y%d/spawn blip | /play blip", i, i);
    assert_near(stage_ask(3.8, "/status/emitters"), 3, 0);
}

static void a_hundred_thousand_emitters_need_only_the_voices_in_range(void **state)
{
    (void)state;
    GString *scene = g_string_new(
        "[server]\nemitters = 100000\n[sound hum]\nloop = yes\nmax_distance = 12\ntags = all\n");
    for (int i = 0; i < 100000; i++)
        g_string_append_printf(scene, "[emitter e%d]\nsound = hum\nposition = %d 0 %d\n", i,
                               i % 400 * 10, i / 400 * 10);
    stage_open(scene->str);
    g_string_free(scene, TRUE);
    assert_near(stage_ask(0.1, "/status/voices"), 3, 0);
    stage_send(0.1, "/listener/position 2000 0 1000");
    assert_near(stage_ask(0.11, "/status/voices"), 5, 0);
    stage_send(0.2, "/emitter/e*7/kill");
    assert_near(stage_ask(0.2, "/status/emitters"), 90000, 0);
    stage_send(0.3, "/tag/all/kill");
    assert_near(stage_ask(0.3, "/status/emitters"), 0, 0);
}

// One with a curve is heard anew at every tick, so a curve that does nothing makes a reference.
static void an_emitter_at_rest_follows_every_change(void **state)
{
    (void)state;
    const char *const changes[] = {
        "/emitter/a/position 3 0 1",
        "/emitter/a/forward 1 0 0",
        "/emitter/a/gain 0.2 0.3",
        "/emitter/a/lowpass 20",
        "/emitter/a/pitch 3",
        "/emitter/a/seek 1",
        "/emitter/a/attenuation 3",
        "/emitter/a/stop 0.3",
        "/listener/position 1 0 0",
        "/listener/forward 1 0 0",
        "/listener/up 1 1 0",
        "/tag/t/fade 0.1 0.3",
        "/tag/t/gain 0 | /at 0.3 /tag/t/gain 1",
        "/bus/world/gain 0.5",
        "/bus/master/gain 0.5 | /bus/world/gain 2",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autofree float *restless = NULL;
        for (int rests = 0; rests < 2; rests++) {
            stage_open("[curve idle]\ninput = distance\noutput = db\npoints = 0 0, 1 0\n"
                       "[reverb hall]\ndecay = 0.3\n");
            stage_send(0, "/emitter/a/spawn noise1 1 1 -2 loop 1 tags t reverb 0.5 %s",
                       rests ? "" : "curves idle");
            stage_send(0, "/emitter/a/cone 10 350 0.1");
            stage_send(0.3, "%s", changes[i]);
            restless = restless ? restless : stage_copy(0, 0, 1);
        }
        assert_below(stage_difference_db(restless, 0, 0, 1), -140);
    }
}

static void making_room_spares_the_ended_emitters_that_a_bundle_names(void **state)
{
    (void)state;
    stage_open(MONO "[server]\nemitters = 2\n");
    stage_send(0, "/emitter/old/spawn blip | /play hum loop 1");
    assert_contains(stage_refuse(1, "/emitter/old/spawn flat | /emitter/new/spawn flat"), "in use");
    assert_string_equal(stage_ask_text(1, "/emitter/old/state"), "stopped");
}

static void a_bundle_that_would_reach_too_much_is_refused(void **state)
{
    (void)state;
    stage_open(MONO);
    for (int i = 0; i < 5000; i++)
        stage_send(0, "/play flat gain 0");
    g_autoptr(GString) bundle = g_string_new("/sound/flat/pitch 1");
    for (int i = 0; i < 60; i++)
        g_string_append(bundle, " | /sound/flat/pitch 1");
    assert_contains(stage_refuse(0, "%s", bundle->str), "too much to apply in one period");
}

static void one_voice_serves_any_number_of_sounds_in_turn(void **state)
{
    (void)state;
    stage_open("[server]\nvoices = 1\n");
    for (int i = 0; i < 500; i++)
        stage_send(i * 0.002, "/emitter/a/spawn pair gain 0.05 | /emitter/a/play");
    assert_near(stage_ask(1.1, "/status/voices"), 1, 0);
    assert_near(stage_amplitude(1, 2000, 1.1, 1.5), 0.025, 1e-6);
}

static void a_voice_can_be_used_any_number_of_times(void **state)
{
    (void)state;
    stage_open(MONO "[server]\nvoices = 1\n");
    for (int i = 0; i < 1000; i++)
        stage_send(i * 0.02, "/emitter/e/spawn pair | /at 0.005 /emitter/e/kill");
    stage_send(21, "/play flat");
    assert_near(stage_gain(21.1), 1, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_that_leaves_range_returns_where_the_clock_says),
        cmocka_unit_test(on_return_restart_begins_again_and_keeps_a_one_shot_waiting),
        cmocka_unit_test(an_emitter_that_comes_into_range_is_heard),
        cmocka_unit_test(priority_wins_and_then_loudness_with_hysteresis),
        cmocka_unit_test(a_priority_takes_as_many_voices_as_its_channels_need),
        cmocka_unit_test(a_voice_is_not_taken_unless_that_makes_enough_room),
        cmocka_unit_test(losing_and_regaining_a_voice_makes_no_click),
        cmocka_unit_test(a_burst_of_one_shots_leaves_the_music_untouched),
        cmocka_unit_test(a_one_shot_without_a_voice_keeps_time_and_expires),
        cmocka_unit_test(a_full_pool_is_refused_and_ended_emitters_make_room),
        cmocka_unit_test(a_hundred_thousand_emitters_need_only_the_voices_in_range),
        cmocka_unit_test(an_emitter_at_rest_follows_every_change),
        cmocka_unit_test(making_room_spares_the_ended_emitters_that_a_bundle_names),
        cmocka_unit_test(a_bundle_that_would_reach_too_much_is_refused),
        cmocka_unit_test(one_voice_serves_any_number_of_sounds_in_turn),
        cmocka_unit_test(a_voice_can_be_used_any_number_of_times),
    };
    return stage_run_tests(tests);
}
