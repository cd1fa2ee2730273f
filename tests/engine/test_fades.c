// Fades and crossfades by tag.

#include "tests/support/stage.h"

static const char *const SHAPES[] = {"power", "linear", "db", "lerp"};

static double expected_fade(int shape, double a, double b, double t)
{
    if (shape == 0)
        return hypot(a * cos(M_PI_2 * t), b * sin(M_PI_2 * t));
    if (shape == 1)
        return a + (b - a) * t;
    if (shape == 3)
        t = (1 - pow(60, -t)) / (1 - 1.0 / 60);
    double from = a > 0 ? decibels(a) : -60, to = b > 0 ? decibels(b) : -60;
    return pow(10, (from + (to - from) * t) / 20);
}

static void each_shape_follows_its_formula_and_lands_exactly(void **state)
{
    (void)state;
    const double ends[][2] = {{1, 0}, {0, 1}, {0.2, 1.5}, {0.8, 0.1}};
    for (int i = 0; i < 16; i++) {
        int shape = i % 4;
        double a = ends[i / 4][0], b = ends[i / 4][1];
        stage_open(MONO);
        stage_send(0, "/tag/t/gain %g | /play flat loop 1 tags t", a);
        stage_send(0.1003, "/tag/t/fade %g 2 %s", b, SHAPES[shape]);
        assert_db_near(stage_ask(0.6003, "/tag/t/gain"), expected_fade(shape, a, b, 0.25), 0.001);
        for (int step = 1; step < 50; step++)
            assert_db_near(stage_gain(0.1003 + step * 0.04),
                           expected_fade(shape, a, b, step / 50.0), 0.05);
        assert_near(stage_gain(0.1), a, 1e-7);
        assert_near(stage_gain(2.115), b, 1e-7);
    }
}

// The tutorial's recurrence: each of 60 ticks a second moves the level, in dB, by
// 1 - (1 - 0.005)^2 of what is left to -60.
static void lerp_over_6_82_s_is_the_construct_tutorial_s_fade(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/play flat loop 1 tags C | /tag/C/fade 0 6.82 lerp");
    double db = 0;
    for (int tick = 1; db > -59; tick++) {
        db += (-60 - db) * (1 - pow(1 - 0.005, 2));
        if (tick / 60.0 < 6.8)
            assert_near(decibels(stage_gain(tick / 60.0)), db, 1);
    }
}

static void start_two_tones(void)
{
    stage_open(MONO);
    stage_send(0, "/play hum loop 1 tags a | /tag/b/gain 0 | /play tone loop 1 tags b");
}

static void a_crossfade_holds_its_power_even_when_reversed(void **state)
{
    (void)state;
    for (int i = 0; i < 8; i++) {
        const char *shape = SHAPES[i % 4];
        if (i % 4 == 1)
            continue;
        start_two_tones();
        stage_send(0.2, "/tag/a/crossfade b 2 %s", shape);
        if (i >= 4)
            stage_send(1.2, "/tag/b/crossfade a 2 %s", shape);
        for (int window = 0; window < 70; window++)
            assert_db_near(stage_rms(0, window * 0.05, (window + 1) * 0.05), 0.5 / M_SQRT2, 0.2);
        assert_near(stage_amplitude(0, i >= 4 ? 1000 : 100, 3.3, 3.5), 0, 1e-6);
    }
}

static void a_linear_crossfade_of_identical_stems_cannot_be_heard(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/play noise1 loop 1 tags a pitch 1");
    g_autofree float *plain = stage_copy(0, 0, 5);
    stage_open(MONO);
    stage_send(0, "/play noise1 loop 1 tags a pitch 1");
    stage_send(0, "/tag/b/db -96 | /play noise1 loop 1 tags b pitch 1");
    assert_near(stage_ask(3, "/status/voices"), 1, 0);
    stage_send(3.0001, "/tag/a/crossfade b 1 linear");
    assert_below(stage_difference_db(plain, 0, 0, 5), -100);
}

static void a_client_may_crossfade_and_then_spawn(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/tag/old/crossfade new 1");
    stage_send(0, "/play flat loop 1 tags new");
    assert_near(stage_gain(0), 0, 0);
    assert_db_near(stage_gain(0.5), M_SQRT1_2, 0.05);
}

static void an_interrupted_fade_goes_on_from_where_it_stands(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/play flat loop 1 tags t | /tag/t/fade 0 4 linear");
    stage_send(1, "/tag/t/fade 1 1 linear");
    assert_db_near(stage_gain(1.5), 0.875, 0.01);
}

static void a_tag_tells_its_state_and_when_a_fade_has_landed(void **state)
{
    (void)state;
    start_two_tones();
    stage_send(0, "/server/subscribe /event/faded");
    assert_string_equal(stage_ask_text(0, "/tag/a/state"), "idle");
    stage_send(1, "/tag/a/fade 0 1");
    assert_string_equal(stage_ask_text(1.2, "/tag/a/state"), "out");
    stage_send(1.5, "/tag/a/fade 1 1");
    assert_string_equal(stage_ask_text(2.2, "/tag/a/state"), "in");
    stage_send(3, "/tag/a/crossfade b 1");
    assert_string_equal(stage_ask_text(3.5, "/tag/a/state"), "crossfade");
    assert_string_equal(stage_ask_text(3.5, "/tag/b/state"), "crossfade");
    assert_string_equal(stage_ask_text(4, "/tag/b/state"), "idle");
    assert_string_equal(stage_replies(),
                        "2.5 /event/faded a\n4 /event/faded a\n4 /event/faded b\n");
}

static void tags_multiply_persist_and_outlive_a_stop(void **state)
{
    (void)state;
    stage_open(MONO "[sound flat]\nloop = yes\ntags = a\n[tag a]\ngain = 0.5\n");
    stage_send(0, "/tag/b/db -6.0206 | /emitter/x/spawn flat tags \"b c\" | /play flat gain 0.1");
    assert_string_equal(stage_ask_text(0, "/emitter/x/tags"), "a b c");
    stage_send(1, "/tag/b/stop 1");
    stage_send(3, "/tag/a/kill");
    assert_near(stage_ask(3, "/tag/b/gain"), 0.5, 1e-5);
    stage_send(4, "/play flat tags b");
    assert_near(stage_gain(0.5), 0.25 + 0.05, 1e-5);
    assert_near(stage_gain(1.5), 0.25 * M_SQRT1_2 + 0.05, 1e-4);
    assert_near(stage_gain(2.5), 0.05, 1e-6);
    assert_near(stage_gain(3.5), 0, 0);
    assert_near(stage_gain(4), 0.25, 1e-5);
}

static void a_lease_lasts_while_it_is_renewed(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/play flat loop 1 tags game | /play flat loop 1 gain 0.1");
    for (int second = 0; second < 3; second++)
        stage_send(second, "/tag/game/lease 1.5");
    assert_near(stage_gain(3.49), 1.1, 1e-6);
    assert_near(stage_gain(3.53), 0.1, 1e-6);
}

static void a_lease_that_runs_out_lifts_its_tag_s_pause(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/tag/game/lease 1 | /tag/game/pause 1");
    stage_send(2, "/play flat tags game");
    assert_near(stage_gain(2.5), 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_follows_its_formula_and_lands_exactly),
        cmocka_unit_test(lerp_over_6_82_s_is_the_construct_tutorial_s_fade),
        cmocka_unit_test(a_crossfade_holds_its_power_even_when_reversed),
        cmocka_unit_test(a_linear_crossfade_of_identical_stems_cannot_be_heard),
        cmocka_unit_test(a_client_may_crossfade_and_then_spawn),
        cmocka_unit_test(an_interrupted_fade_goes_on_from_where_it_stands),
        cmocka_unit_test(a_tag_tells_its_state_and_when_a_fade_has_landed),
        cmocka_unit_test(tags_multiply_persist_and_outlive_a_stop),
        cmocka_unit_test(a_lease_lasts_while_it_is_renewed),
        cmocka_unit_test(a_lease_that_runs_out_lifts_its_tag_s_pause),
    };
    return stage_run_tests(tests);
}
