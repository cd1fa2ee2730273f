// What the scene asks for is kept until it can be had.

#include "tests/support/stage.h"

static const char SCENE[] = MONO "[emitter e]\nsound = frail\nloop = yes\n";

static void open_spoilt(void)
{
    assert_true(g_file_set_contents(soundfile_path("frail.wav"), "", 0, NULL));
    stage_open(SCENE);
    assert_contains(stage_refuse(0, "/server/sync loaded"), "frail.wav");
}

static void repair_file(void)
{
    soundfile_write("frail.wav", (ToneFile){.frames = STAGE_RATE, .hertz = 100});
    g_usleep(G_USEC_PER_SEC / 2); // the loader looks again only so often, by the wall clock
}

static void the_scene_s_loop_waits_for_its_file(void **state)
{
    (void)state;
    open_spoilt();
    assert_string_equal(stage_ask_text(10, "/emitter/e/state"), "waiting");
    stage_send(10, "/emitter/e/gain 0.5");
    repair_file();
    assert_db_near(stage_amplitude(0, 100, 15, 16), 0.25, 0.01);
    assert_string_equal(stage_ask_text(17, "/emitter/e/state"), "playing");
}

static void a_waiting_loop_that_is_stopped_stays_so(void **state)
{
    (void)state;
    open_spoilt();
    stage_send(1, "/emitter/e/stop");
    repair_file();
    assert_true(stage_peak(0, 0, 8) == 0);
}

static void a_dump_keeps_the_wish(void **state)
{
    (void)state;
    open_spoilt();
    assert_contains(
        stage_refuse(0, "/emitter/restored/spawn frail loop 1 pitch 12 gain 0.5 resume 0 0"),
        "frail.wav");
    g_auto(GStrv) dump = stage_dump(3);
    repair_file();
    stage_restore(SCENE, dump);
    assert_db_near(stage_amplitude(0, 100, 1, 2), 0.5, 0.01);
    assert_db_near(stage_amplitude(0, 200, 1, 2), 0.25, 0.01);
}

static void a_refused_step_is_skipped_and_its_loop_goes_on(void **state)
{
    (void)state;
    stage_open(MONO "[cue c]\ndo = /emitter/e/gain 0.5\ndo = /play blip\ndo = /at 1 /cue/c\n"
                    "[server]\nemitters = 2\n");
    stage_send(0, "/emitter/e/spawn flat gain 0 loop 1 pause 1 | /cue/c");
    stage_send(0.5, "/emitter/hog/spawn flat gain 0 loop 1");
    assert_contains(stage_try(1.5, "/emitter/hog/kill"), "/play");
    assert_near(stage_gain(1.05), 0, 0);
    assert_near(stage_gain(2.05), 1, 1e-4);
}

static void a_single_cue_fired_five_times_loops_once(void **state)
{
    (void)state;
    stage_open(MONO "[cue c]\nsingle = yes\ndo = /play blip gain 0.1\ndo = /at 1 /cue/c\n");
    for (int morning = 0; morning < 5; morning++)
        stage_send(morning * 1.2, "/cue/c");
    assert_near(stage_ask(6, "/status/scheduled"), 1, 0);
    assert_near(stage_gain(6.85), 0.1, 1e-5);
    assert_true(stage_peak(0, 6.95, 7.75) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scene_s_loop_waits_for_its_file),
        cmocka_unit_test(a_waiting_loop_that_is_stopped_stays_so),
        cmocka_unit_test(a_dump_keeps_the_wish),
        cmocka_unit_test(a_refused_step_is_skipped_and_its_loop_goes_on),
        cmocka_unit_test(a_single_cue_fired_five_times_loops_once),
    };
    return stage_run_tests(tests);
}
