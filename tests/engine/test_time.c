// Cues, the schedule and the clock.

#include "tests/support/stage.h"

// The frames at which the output leaves silence, as text.
static char *onsets(double until)
{
    const float *audio = stage_audio(0, 0, until);
    GString *text = g_string_new(NULL);
    for (int i = 0; i < until * STAGE_RATE; i++)
        if (audio[i] != 0 && (i == 0 || audio[i - 1] == 0))
            g_string_append_printf(text, "%s%d", text->len ? " " : "", i);
    return g_string_free(text, FALSE);
}

#define assert_onsets(until, expected)          \
    do {                                        \
        g_autofree char *found = onsets(until); \
        assert_string_equal(found, expected);   \
    } while (0)

static void at_lands_on_its_frame_its_beat_or_its_bar(void **state)
{
    (void)state;
    stage_open(MONO "[clock]\ntempo = 100\nbeats_per_bar = 3\n");
    stage_send(0.1, "/at 0.2001 /play blip");
    stage_send(1, "/clock/start");
    stage_send(1.1, "/at beat /play blip | /at bar /play blip | /at bar /at 0.25 /play blip");
    assert_onsets(4, "14405 76800 134400 146400");
}

static void what_waits_for_a_beat_follows_a_change_of_tempo(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/server/subscribe /event/beat | /at bar /play blip");
    stage_send(0.75, "/clock/tempo 60");
    assert_onsets(3.5, "156000");
    assert_string_equal(stage_replies(), "0.5 /event/beat 1 2\n1.25 /event/beat 1 3\n"
                                         "2.25 /event/beat 1 4\n3.25 /event/beat 2 1\n");
}

static void what_waits_for_a_bar_waits_out_a_pause(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0.5, "/at bar /play blip");
    stage_send(1.25, "/clock/pause 1");
    stage_send(1.5, "/at beat /play blip");
    assert_string_equal(stage_ask_text(2.5, "/clock/position"), "1 3.5");
    g_auto(GStrv) dump = stage_dump(2.5);
    stage_send(3.25, "/clock/pause 0");
    assert_onsets(4.5, "168000 192000");

    stage_restore(MONO, dump);
    assert_near(stage_run_out(), 0, 0.05);
    stage_send(1, "/clock/pause 0");
    assert_onsets(2, "60000 84000");
}

static void what_waits_for_a_bar_still_does_after_a_seek(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0.25, "/at bar /play blip | /at beat /play blip | /clock/pause 1");
    stage_send(0.5, "/clock/seek 3 2");
    stage_send(1, "/clock/pause 0");
    assert_onsets(3, "48000 120000");
}

static void a_change_of_metre_on_the_bar_keeps_the_downbeat_at_any_tempo(void **state)
{
    (void)state;
    for (int tempo = 125; tempo < 135; tempo++) {
        stage_open(MONO);
        stage_send(0, "/clock/tempo %d | /at bar /clock/beats_per_bar 3", tempo);
        assert_contains(stage_ask_text(7.5 * 60 / tempo, "/clock/position"), "3 1.");
    }
}

static void a_cue_that_schedules_itself_is_a_loop_without_drift(void **state)
{
    (void)state;
    stage_open(MONO
               "[clock]\ntempo = 131\n[cue pulse]\ndo = /play blip\ndo = /at beat /cue/pulse\n");
    stage_send(0, "/cue/pulse 1");
    stage_send(0.2, "/cue/pulse 0");
    g_autoptr(GString) expected = g_string_new("0");
    for (int beat = 1; beat * 60.0 / 131 < 20; beat++)
        g_string_append_printf(expected, " %ld", lround(beat * 60.0 * STAGE_RATE / 131));
    assert_onsets(20, expected->str);
}

static void a_cue_that_calls_itself_at_once_is_refused(void **state)
{
    (void)state;
    assert_contains(stage_faults("[cue a]\ndo = /cue/b\n[cue b]\ndo = /at 0 /cue/a\n"),
                    "scene.ini:4: do: cue \"a\" calls itself at once");
    stage_open(MONO "[cue all]\ndo = /play blip\ndo = /cue/*\n");
    assert_contains(stage_refuse(0, "/cue/all"), "calls itself at once");
    assert_near(stage_peak(0, 0, 0.5), 0, 0);
}

static void a_cue_applies_whole_and_may_stop_what_is_not_playing(void **state)
{
    (void)state;
    stage_open(MONO
               "[cue go]\ndo = /emitter/old/stop\ndo = /emitter/a/spawn flat\n"
               "do = /emitter/a/gain 0.5\n[cue bad]\ndo = /play flat\ndo = /emitter/z/gain 1\n");
    assert_near(stage_ask(0, "/cue/go/steps"), 3, 0);
    stage_send(0, "/cue/go");
    assert_contains(stage_refuse(0, "/cue/bad"), "/emitter/z/gain: unknown emitter");
    assert_near(stage_gain(0), 0.5, 0);
}

static void the_schedule_is_bounded_and_a_panic_clears_it(void **state)
{
    (void)state;
    stage_open(MONO);
    for (int i = 0; i < 65536; i++)
        stage_send(0, "/at 1 /param/p %d", i);
    assert_contains(stage_refuse(0, "/at 1 /play blip"), "schedule is full");
    stage_send(0.5, "/server/panic");
    assert_near(stage_ask(2, "/param/p"), 0, 0);
    assert_near(stage_ask(2, "/status/scheduled"), 0, 0);
}

static void a_mistake_in_a_later_message_is_refused_now(void **state)
{
    (void)state;
    stage_open(MONO);
    assert_contains(stage_refuse(0, "/at 5 /play blop"), "did you mean \"blip\"");
    assert_contains(stage_refuse(0, "/at soon /play blip"), "beat or bar");
    assert_near(stage_ask(0, "/status/scheduled"), 0, 0);
}

static void a_panic_kills_everything_and_a_reset_brings_the_scene_back(void **state)
{
    (void)state;
    stage_open(
        MONO "[emitter a]\nsound = ramp\ntags = t\n[scatter s]\nsound = blip\ninterval = 1.5 1.5\n"
             "[reverb hall]\ndecay = 8\n");
    stage_send(0, "/play noise1 loop 1 reverb 1 | /tag/t/gain 0.1 | /listener/position 1 2 3");
    stage_send(0, "/emitter/a/pitch 7 | /bus/master/gain 0.5 | /at 3.2 /play flat");
    stage_send(1, "/server/panic");
    stage_send(3, "/server/reset");
    assert_string_equal(stage_ask_text(3, "/listener/position"), "0 0 0");
    assert_near(stage_peak(0, 1.025, 3), 0, 0);
    assert_near(stage_sample(0, 4) * 8, 1, 1e-5);
    assert_between(stage_sample(0, 4.55) - 1.55 / 8, 0.5 / 15, 0.5 / 3);
}

static void stopping_a_cue_ends_its_loop_alone(void **state)
{
    (void)state;
    stage_open(MONO
               "[cue pulse]\ndo = /play blip\ndo = /at 0.5 /cue/pulse\ndo = /at 1.2 /play flat\n");
    stage_send(0, "/cue/pulse | /at 2 /play blip");
    stage_write_scene("# edited\n" MONO "[cue pulse]\ndo = /play blip\ndo = /at 0.5 /cue/pulse\n");
    stage_send(0.6, "/server/reload");
    stage_send(0.7, "/cue/pulse/stop");
    assert_onsets(3, "0 24000 96000");
}

static void stopping_a_cue_calls_off_what_would_fire_it(void **state)
{
    (void)state;
    stage_open(MONO "[cue one]\ndo = /play blip\n[cue other]\ndo = /play blip\n");
    stage_send(0, "/at 1 /cue/one | /at 1 /at bar /cue/one | /at 1.5 /cue/other");
    stage_send(0.5, "/cue/one/stop");
    assert_onsets(3, "72000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_lands_on_its_frame_its_beat_or_its_bar),
        cmocka_unit_test(what_waits_for_a_beat_follows_a_change_of_tempo),
        cmocka_unit_test(what_waits_for_a_bar_waits_out_a_pause),
        cmocka_unit_test(what_waits_for_a_bar_still_does_after_a_seek),
        cmocka_unit_test(a_change_of_metre_on_the_bar_keeps_the_downbeat_at_any_tempo),
        cmocka_unit_test(a_cue_that_schedules_itself_is_a_loop_without_drift),
        cmocka_unit_test(a_cue_that_calls_itself_at_once_is_refused),
        cmocka_unit_test(a_cue_applies_whole_and_may_stop_what_is_not_playing),
        cmocka_unit_test(the_schedule_is_bounded_and_a_panic_clears_it),
        cmocka_unit_test(a_mistake_in_a_later_message_is_refused_now),
        cmocka_unit_test(a_panic_kills_everything_and_a_reset_brings_the_scene_back),
        cmocka_unit_test(stopping_a_cue_ends_its_loop_alone),
        cmocka_unit_test(stopping_a_cue_calls_off_what_would_fire_it),
    };
    return stage_run_tests(tests);
}
