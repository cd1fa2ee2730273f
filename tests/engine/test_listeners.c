// Listeners: their names, how they turn, a focus, and several on one output.

#include "tests/support/stage.h"

static void expect_numbers(double time, const char *address, const double *expected, int count)
{
    char *text = (char *)stage_ask_text(time, address);
    for (int i = 0; i < count; i++)
        assert_near(g_ascii_strtod(text, &text), expected[i], 1e-4);
}

#define EXPECT(time, address, ...)                         \
    expect_numbers(time, address, (double[]){__VA_ARGS__}, \
                   sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static void main_has_two_spellings_and_replies_keep_to_the_one_asked(void **state)
{
    (void)state;
    stage_open("[listener main]\nposition = 1 2 3\n[listener]\nforward = 1 0 0\n[listener b]\n");
    stage_send(0, "/listener/pos*");
    assert_string_equal(stage_replies(),
                        "0 /listener/position 1 2 3\n0 /listener/pose 1 2 3 1 0 0 0 1 0\n");
    stage_send(0, "/listener/*/position");
    assert_string_equal(stage_replies(),
                        "0 /listener/main/position 1 2 3\n0 /listener/b/position 0 0 0\n");
    stage_send(0, "/server/subscribe /listener/teleport");
    stage_send(0, "/listener/main/teleport 4 5 6 | /listener/b/teleport 7 8 9");
    assert_string_equal(stage_replies(), "0 /listener/teleport 4 5 6\n");
}

static void a_rotation_turns_right_then_up_then_right_ear_down_in_every_world(void **state)
{
    (void)state;
    const struct {
        const char *axes;
        double right[3], up[3];
    } worlds[] = {{"opengl", {1, 0, 0}, {0, 1, 0}},
                  {"unity", {1, 0, 0}, {0, 1, 0}},
                  {"unreal", {0, 1, 0}, {0, 0, 1}},
                  {"blender", {1, 0, 0}, {0, 0, 1}}};
    for (size_t i = 0; i < G_N_ELEMENTS(worlds); i++) {
        g_autofree char *scene =
            g_strdup_printf("[world]\naxes = %s\n[listener]\nrotation = 90\n", worlds[i].axes);
        stage_open(scene);
        expect_numbers(0, "/listener/forward", worlds[i].right, 3);
        stage_send(0, "/listener/rotation 0 90");
        expect_numbers(0, "/listener/forward", worlds[i].up, 3);
        stage_send(0, "/listener/rotation 0 0 90");
        expect_numbers(0, "/listener/up", worlds[i].right, 3);
        for (int round = 0; round < 50; round++) {
            double angles[] = {random_between(-179, 179), random_between(-85, 85),
                               random_between(-179, 179)};
            stage_send(0, "/listener/rotation %.9g %.9g %.9g", angles[0], angles[1], angles[2]);
            g_autofree char *quaternion = g_strdup(stage_ask_text(0, "/listener/quaternion"));
            stage_send(0, "/listener/rotation 0 | /listener/quaternion %s", quaternion);
            char *text = (char *)stage_ask_text(0, "/listener/rotation");
            for (int part = 0; part < 3; part++)
                assert_near(g_ascii_strtod(text, &text), angles[part], 1e-3);
        }
    }
}

// A quarter turn about Y takes Z to X: to the left in Godot, and to the right in Unity.
static void a_quaternion_turns_as_the_engine_itself_would(void **state)
{
    (void)state;
    stage_open("[world]\naxes = godot\n[listener]\nquaternion = 0 2 0 2\n");
    EXPECT(0, "/listener/rotation", -90, 0, 0);
    stage_send(0, "/play flat 0 0 -1");
    assert_near(stage_sample(0, 0.1), 0, 1e-6);
    assert_near(stage_sample(1, 0.1), 0.5, 1e-6);
    stage_open("[world]\naxes = unity\n");
    stage_send(0, "/listener/quaternion 0 0.7071 0 0.7071");
    EXPECT(0, "/listener/rotation", 90, 0, 0);
    stage_send(0, "/listener/rotation 0 0 90 | /listener/forward 0 1 0");
    EXPECT(0, "/listener/up", 1, 0, 0);
    assert_contains(stage_refuse(0, "/listener/quaternion 0 0 0 0"), "0 0 0 1");
    assert_contains(stage_faults("[listener]\nrotation = 3\nup = 0 1 0\n"), ":3: up");
}

static void a_focus_gives_distance_and_zones_and_the_position_direction(void **state)
{
    (void)state;
    stage_open("[listener]\nposition = -8 0 0\nfocus = 2 0 0\n"
               "[ambience cave]\nsound = flat\ngain = 0\nsphere = 2 0 0 1\n");
    stage_send(0, "/emitter/a/spawn flat -2 0 0 loop 1");
    assert_near(stage_sample(0, 0.1), 0, 1e-6);
    assert_near(stage_sample(1, 0.1), 0.5 / 4, 1e-6);
    assert_near(stage_ask(0.2, "/ambience/cave/level"), 1, 0);
    stage_send(0.2, "/listener/focus -1 0 0");
    EXPECT(0.2, "/listener/focus", -1, 0, 0);
    stage_send(0.5, "/listener/focus none");
    assert_string_equal(stage_ask_text(0.5, "/listener/focus"), "none");
    assert_near(stage_ask(0.5, "/ambience/cave/level"), 0, 0);
    assert_near(stage_sample(1, 0.6), 0.5 / 6, 1e-6);
}

static void a_camera_that_swings_round_its_focus_shifts_no_pitch(void **state)
{
    (void)state;
    stage_open(MONO "[listener]\nfocus = 0 0 0\n");
    stage_send(0, "/emitter/a/spawn tone 100 0 0 loop 1 doppler 1 rolloff none");
    for (int i = 1; i <= 120; i++)
        stage_send(i / 60.0, i <= 60 ? "/listener/position %g 0 0" : "/listener/focus %g 0 0",
                   (i - 1) % 60 / 2.0);
    assert_near(stage_hertz(0, 0.6, 0.9), 1000, 0.01);
    assert_near(stage_hertz(0, 1.7, 1.9), 1000 * (343.5 + 30) / 343.5, 2);
}

#define SPLIT "[output]\nlisteners = main two\n[listener two]\nposition = 20 0 0\n"

static void a_split_screen_hears_a_sound_once_for_whoever_hears_it_loudest(void **state)
{
    (void)state;
    stage_open(SPLIT);
    stage_send(0, "/emitter/a/spawn hum 2 0 0 loop 1");
    for (int i = 1; i <= 160; i++)
        stage_send(0.2 + i / 80.0, "/emitter/a/position %g 0 0", 2 + i / 10.0);
    assert_near(stage_peak(0, 0, 0.2), 0, 1e-6);
    assert_near(stage_peak(1, 0, 0.2), 0.25, 1e-3);
    assert_near(stage_peak(0, 2.3, 2.5), 0.25, 1e-3);
    assert_near(stage_peak(1, 2.3, 2.5), 0, 1e-6);
    for (int window = 45; window < 75; window++) {
        double time = window * 0.02;
        double x = 2 + 8 * (time - 0.21),
               power = hypot(stage_rms(0, time, time + 0.02), stage_rms(1, time, time + 0.02));
        assert_db_near(power, 0.5 / M_SQRT2 / fmin(x, 20 - x), 0.3);
    }
    assert_below(fmax(stage_click_db(0, 0.1, 2.5), stage_click_db(1, 0.1, 2.5)), NO_CLICK);
}

static void a_split_screen_hears_the_zones_of_both_and_wakes_for_either(void **state)
{
    (void)state;
    stage_open(SPLIT
               "[ambience wood]\nsound = flat\ngain = 0\n"
               "[ambience cave]\nsound = flat\ngain = 0\npriority = 1\nsphere = 20 0 0 3\n"
               "[emitter far]\nsound = flat\nloop = yes\nposition = 500 0 0\nmax_distance = 9\n");
    assert_near(stage_ask(0, "/ambience/wood/level"), 1, 0);
    assert_near(stage_ask(0, "/ambience/cave/level"), 1, 0);
    stage_send(0.5, "/listener/two/teleport 498 0 0");
    assert_near(stage_ask(0.5, "/ambience/cave/level"), 0, 0);
    assert_near(stage_sample(1, 0.6), 0.25, 1e-6);
}

static void a_scatter_falls_round_the_listener_of_its_output(void **state)
{
    (void)state;
    stage_open(MONO "[output b]\nlayout = mono\n[listener b]\nposition = 900 0 0\n"
                    "[scatter s]\nsound = blip\noutputs = b\ninterval = 0.2 0.2\ndistance = 2 2\n");
    assert_near(stage_sample(1, 0.25), 0.25, 1e-5);
    assert_near(stage_peak(0, 0, 0.3), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(main_has_two_spellings_and_replies_keep_to_the_one_asked),
        cmocka_unit_test(a_rotation_turns_right_then_up_then_right_ear_down_in_every_world),
        cmocka_unit_test(a_quaternion_turns_as_the_engine_itself_would),
        cmocka_unit_test(a_focus_gives_distance_and_zones_and_the_position_direction),
        cmocka_unit_test(a_camera_that_swings_round_its_focus_shifts_no_pitch),
        cmocka_unit_test(a_split_screen_hears_a_sound_once_for_whoever_hears_it_loudest),
        cmocka_unit_test(a_split_screen_hears_the_zones_of_both_and_wakes_for_either),
        cmocka_unit_test(a_scatter_falls_round_the_listener_of_its_output),
    };
    return stage_run_tests(tests);
}
