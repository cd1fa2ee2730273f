// A limit on voices, such as a live host sets when mixing takes too long.

#include "tests/support/stage.h"

static Engine *engine_at(double seconds)
{
    stage_sample(0, seconds);
    return control_engine(stage_control());
}

static void assert_counts(double seconds, int mixed, int shed)
{
    VoiceCounts counts = engine_voice_counts(engine_at(seconds));
    assert_int_equal(counts.mixed, mixed);
    assert_int_equal(counts.shed, shed);
}

static void the_least_important_go_and_come_back(void **state)
{
    (void)state;
    stage_open(MONO "[sound flat]\nloop = yes\n");
    stage_send(0, "/play flat gain 0.01 voice_priority 1 | /play flat gain 0.02");
    stage_send(0, "/play flat gain 0.08 | /play flat gain 0.04");
    stage_send(0, "/play flat gain 0.16 voice_priority -1 | /play flat gain 0");
    engine_limit_voices(engine_at(1), 2);
    assert_near(stage_gain(1.1), 0.01 + 0.08, 1e-6);
    assert_counts(1.2, 2, 3);
    stage_send(1.5, "/play flat gain 0.32");
    assert_near(stage_gain(1.6), 0.01 + 0.32, 1e-6);
    engine_limit_voices(engine_at(2), 4);
    assert_near(stage_gain(2.1), 0.01 + 0.32 + 0.08 + 0.04, 1e-6);
    engine_limit_voices(engine_at(3), 1 << 20);
    assert_near(stage_gain(3.1), 0.63, 1e-6);
    assert_counts(3.2, 6, 0);
}

static void only_what_would_else_be_heard_counts_as_shed(void **state)
{
    (void)state;
    stage_open(MONO "[server]\nvoices = 6\n[sound flat]\nloop = yes\ngain = 0.1\n");
    for (int i = 0; i < 8; i++)
        stage_send(0, "/emitter/e%d/spawn flat 0 0 1 max_distance 9 voice_priority %d", i, i);
    assert_counts(0.5, 6, 0);
    engine_limit_voices(engine_at(1), 1);
    assert_counts(1.5, 1, 5);
    stage_send(2, "/emitter/e0/kill | /emitter/e1/pause 1 | /emitter/e2/gain 0");
    stage_send(2, "/emitter/e3/position 99 0 0 | /emitter/e4/stop 0.1 | /emitter/e5/play");
    assert_counts(2.5, 1, 2);
    stage_send(3, "/server/panic");
    assert_counts(3.5, 0, 0);
}

static void it_makes_no_click_and_loses_no_place_on_any_layout(void **state)
{
    (void)state;
    for (int rig = 0; rig < STAGE_RIGS; rig++) {
        g_autofree char *scene = stage_rig(rig);
        g_autofree float *untouched = NULL;
        for (int sheds = 0; sheds < 2; sheds++) {
            stage_open(scene);
            for (int i = 0; i < 8; i++)
                stage_send(0, "/play hum %d 0 -1 loop 1 gain 0.2 pitch 0.%d", i - 4, i);
            for (int i = 0; sheds && i < 40; i++)
                engine_limit_voices(engine_at(0.2 + 0.013 * i), i < 39 ? 1 + random_below(8) : 8);
            untouched = untouched ? untouched : stage_copy(0, 1, 1.2);
        }
        assert_below(stage_click_db(0, 0.1, 1), NO_CLICK);
        assert_below(stage_difference_db(untouched, 0, 1, 1.2), -90);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_important_go_and_come_back),
        cmocka_unit_test(only_what_would_else_be_heard_counts_as_shed),
        cmocka_unit_test(it_makes_no_click_and_loses_no_place_on_any_layout),
    };
    return stage_run_tests(tests);
}
