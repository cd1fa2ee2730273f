// What moves by itself: positions that glide, and travel along paths.

#include "tests/support/stage.h"

#define LOOPS "[sound flat]\nloop = yes\n[sound tone]\nloop = yes\n[sound hum]\nloop = yes\n"
#define CORNER "[path corner]\npoints = 0 0 -2, 3 0 -2, 3 0 -2, 3 4 -2\n"
#define SQUARE "[path square]\npoints = 5 0 0, 0 0 5, -5 0 0, 0 0 -5\nclosed = yes\n"
#define SCENE MONO LOOPS CORNER SQUARE "[listener guest]\n"

static const char *const TRAVELLERS[] = {"/emitter/a", "/listener", "/listener/guest"};

static Vec3 ask_point(double seconds, const char *thing, const char *key)
{
    g_autofree char *address = g_strconcat(thing, "/", key, NULL);
    g_auto(GStrv) words = g_strsplit(stage_ask_text(seconds, address), " ", -1);
    assert_int_equal(g_strv_length(words), 3);
    return (Vec3){g_ascii_strtod(words[0], NULL), g_ascii_strtod(words[1], NULL),
                  g_ascii_strtod(words[2], NULL)};
}

#define assert_at(seconds, thing, ...)                                                             \
    assert_near(vec3_length(vec3_sub(ask_point(seconds, thing, "position"), (Vec3){__VA_ARGS__})), \
                0, 1e-4)

static void a_position_glides_in_a_straight_line_and_a_new_one_takes_over(void **state)
{
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(TRAVELLERS); i++) {
        stage_open(SCENE);
        stage_send(0, "/emitter/a/spawn flat 0 0 0 | %s/position 8 0 6 2", TRAVELLERS[i]);
        assert_at(0.5, TRAVELLERS[i], 2, 0, 1.5);
        stage_send(1, "%s/position 4 10 3 1", TRAVELLERS[i]);
        assert_at(1.5, TRAVELLERS[i], 4, 5, 3);
        assert_at(3, TRAVELLERS[i], 4, 10, 3);
        stage_send(3, "%s/position 0 0 0 10", TRAVELLERS[i]);
        stage_send(4, "%s/position 2 0", TRAVELLERS[i]);
        assert_at(5, TRAVELLERS[i], 2, 0, 0);
        if (i == 2)
            continue;
        assert_near(stage_gain(0.8), 1 / 4.0, 0.001);
        assert_near(stage_gain(2.5), 1 / sqrt(125), 1e-5);
        assert_near(stage_gain(5), 1 / 2.0, 1e-5);
    }
}

static void what_has_no_place_yet_jumps_and_a_spawn_takes_no_time(void **state)
{
    (void)state;
    stage_open(SCENE);
    stage_send(0, "/emitter/a/spawn flat | /emitter/a/position 4 0 0 10");
    assert_near(stage_gain(0.1), 0.25, 1e-6);
    assert_contains(stage_refuse(0.2, "/play flat 1 2 3 4"), "stands where a key should");
    assert_contains(stage_faults("[listener]\nposition = 1 2 3 4\n"), "too many numbers");
}

static void a_path_is_travelled_at_its_speed_to_its_end_or_for_ever(void **state)
{
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(TRAVELLERS); i++) {
        const char *who = TRAVELLERS[i];
        stage_open(SCENE);
        stage_send(0, "/emitter/a/spawn flat 0 0 0 | %s/path corner", who);
        assert_at(0, who, 0, 0, -2);
        assert_at(2, who, 2, 0, -2);
        stage_send(2, "%s/speed 2", who);
        assert_at(3, who, 3, 1, -2);
        assert_at(6, who, 3, 4, -2);
        stage_send(6, "%s/speed -1", who);
        assert_at(7, who, 3, 3, -2);
        stage_send(7, "%s/speed %.9f | %s/path square", who, 20 * M_SQRT2, who);
        assert_at(7.25, who, 0, 0, 5);
        assert_at(10.625, who, -2.5, 0, -2.5);
        if (i < 2)
            assert_near(stage_gain(2.8), 1 / sqrt(9 + 0.36 + 4), 1e-4);
    }
    assert_near(stage_ask(11, "/path/corner/length"), 7, 0);
}

static void a_speed_glides_and_its_default_is_a_metre_a_second(void **state)
{
    (void)state;
    stage_open(LOOPS "[world]\naxes = unreal\n[path line]\npoints = 0 0 0, 9000 0 0\n"
                     "[emitter a]\nsound = flat\npath = line\npath_offset = 50\n");
    assert_at(1, "/emitter/a", 150, 0, 0);
    stage_send(1, "/emitter/a/speed 500 2");
    assert_at(2, "/emitter/a", 150 + 100 + 200 / 2.0, 0, 0);
    assert_at(4, "/emitter/a", 150 + 600 + 500, 0, 0);
    stage_send(4, "/emitter/a/play");
    assert_at(4.1, "/emitter/a", 100, 0, 0);
}

static void a_smooth_path_through_four_points_is_a_circle_at_an_even_speed(void **state)
{
    (void)state;
    stage_open(LOOPS "[path ring]\npoints = 10 0 0, 0 0 10, -10 0 0, 0 0 -10\nclosed = yes\n"
                     "shape = smooth\n");
    double length = stage_ask(0, "/path/ring/length");
    assert_near(length, 20 * M_PI, 0.01);
    stage_send(0, "/emitter/a/spawn flat path ring speed %.9f steer 1", length / 1.2);
    for (int i = 0; i < 60; i++) {
        double angle = i * M_PI / 30;
        Vec3 way = {cos(angle), 0, sin(angle)}, ahead = {-way.z, 0, way.x};
        Vec3 gap = vec3_sub(ask_point(i * 0.02, "/emitter/a", "position"), vec3_scale(way, 10));
        assert_near(vec3_length(gap), 0, i % 15 ? 0.004 : 1e-4);
        assert_near(vec3_dot(ask_point(i * 0.02, "/emitter/a", "forward"), ahead), 1, 1e-4);
    }
}

static void travel_gives_the_exact_doppler_shift_until_it_ends(void **state)
{
    (void)state;
    const char *const moves[] = {"/emitter/a/path road | /emitter/a/speed 30",
                                 "/emitter/a/position 0 0 -40 2", "/listener/position 0 0 -60 2"};
    for (int i = 0; i < 3; i++) {
        stage_open(MONO LOOPS "[path road]\npoints = 0 0 -100, 0 0 -40\n");
        stage_send(0, "/emitter/a/spawn tone 0 0 -100 doppler 1 | %s", moves[i]);
        double ratio = i < 2 ? 343.5 / (343.5 - 30) : (343.5 + 30) / 343.5;
        assert_near(stage_hertz(0, 0.05, 1.9), 1000 * ratio, 0.05);
        assert_near(stage_hertz(0, 2.1, 2.5), 1000, 0.05);
    }
}

static void what_steers_faces_along_its_path_until_it_leaves(void **state)
{
    (void)state;
    stage_open(LOOPS "[path back]\npoints = 0 0 0, 0 0 0.1\n[listener]\npath = back\nsteer = yes\n"
                     "[emitter a]\nsound = flat\nposition = 4 0 0.1\n");
    stage_send(1, "/listener/position 0 0 0.1");
    assert_near(stage_sample(0, 0.9), 0.125, 1e-5);
    assert_near(stage_sample(1, 1.5), 0.125, 1e-5);

    stage_open(MONO LOOPS "[path past]\npoints = -2 0 0, 2 0 0\n");
    stage_send(0, "/emitter/a/spawn flat path past steer 1 rolloff none cone 90 90 0.25");
    assert_near(stage_gain(1), 1, 1e-5);
    assert_near(stage_gain(3), 0.25, 1e-5);
}

// The scan does not look at a traveller that is out of range, and must still not miss it.
static void travellers_are_heard_as_soon_as_they_are_in_range(void **state)
{
    (void)state;
    const double speeds[] = {3, 40, 900, 30};
    for (size_t i = 0; i < G_N_ELEMENTS(speeds); i++) {
        stage_open(
            MONO LOOPS
            "[path road]\npoints = 5000 0 0, 0 0 0\n[sound made]\nsounds = flat\nloop = yes\n");
        double speed = speeds[i];
        for (int other = 0; other < 100; other++)
            stage_send(0, "/play flat path road speed 0 max_distance 10");
        stage_send(0,
                   "/play %s path road speed %g path_offset %g rolloff linear min_distance 1e-6 "
                   "max_distance %g",
                   i == 3 ? "made" : "flat", speed, 5000 - 4 * speed, speed);
        assert_near(stage_ask(2.9, "/status/voices"), 0, 0);
        assert_near(stage_gain(3.02), 0.02, 1e-3);
    }
}

static void a_pause_holds_a_journey(void **state)
{
    (void)state;
    stage_open(SCENE);
    stage_send(0, "/emitter/a/spawn flat path corner tags t | /emitter/b/spawn flat 0 0 0 gain 0 "
                  "tags t | /emitter/b/position 4 0 0 4 | /emitter/a/speed 3 2");
    stage_send(1, "/tag/t/pause 1");
    assert_at(3, "/emitter/a", 1.5, 0, -2);
    stage_send(4, "/tag/t/pause 0");
    assert_at(5, "/emitter/a", 3, 1, -2);
    assert_at(5, "/emitter/b", 2, 0, 0);
    assert_near(stage_gain(5), 1 / sqrt(14), 1e-3);
}

static void start_journeys(void)
{
    stage_open(SCENE);
    stage_send(0,
               "/play flat path square speed 4 gain 0.3 | /emitter/a/spawn flat 2 0 0 gain 0.2 | "
               "/emitter/b/spawn flat path corner gain 0.1 | /listener/path corner");
    stage_send(0.5, "/emitter/a/position 0 9 0 2 | /listener/speed 2 1.5 | /emitter/b/speed -1 2");
}

static void journeys_go_on_after_a_dump_and_in_a_new_engine(void **state)
{
    (void)state;
    start_journeys();
    g_auto(GStrv) dump = stage_dump(1.024);
    g_autofree float *whole = stage_copy(0, 1.524, 3.024);
    stage_restore(SCENE, dump);
    assert_between(stage_difference_db(whole, 0, 0.5, 2), -300, -100);

    start_journeys();
    stage_write_scene(SCENE "[server]\nvoices = 50\n");
    stage_send(1.024, "/server/reload");
    assert_between(stage_difference_db(whole, 0, 1.524, 3.024), -300, -100);
}

static void an_edit_moves_a_path_under_its_travellers_or_leaves_them_standing(void **state)
{
    (void)state;
    stage_open(MONO LOOPS CORNER);
    stage_send(0, "/emitter/a/spawn flat path corner | /emitter/b/spawn flat along corner gain 0");
    stage_write_scene(MONO LOOPS "[path corner]\npoints = 0 0 0, 0 9 0\n");
    stage_send(1, "/server/reload");
    assert_at(2, "/emitter/a", 0, 2, 0);
    stage_write_scene(MONO LOOPS);
    stage_send(4, "/server/reload");
    assert_at(5, "/emitter/a", 0, 4, 0);
    assert_string_equal(stage_ask_text(5, "/emitter/b/state"), "stopped");
    assert_near(stage_gain(2), 0.5, 0.001);
    assert_near(stage_gain(5), 0.25, 1e-5);
}

static void geometry_glides_too(void **state)
{
    (void)state;
    stage_open(MONO LOOPS "[geometry gate]\nbox = 0 0 -2 8 8 0.1\n");
    stage_send(0, "/emitter/a/spawn flat 0 0 -4 | /geometry/gate/position 40 0 0 10");
    assert_between(stage_ask(0.3, "/emitter/a/level"), 0, 0.1);
    assert_at(2, "/geometry/gate", 8, 0, 0);
    assert_near(stage_ask(2, "/emitter/a/level"), 0.25, 1e-4);
}

static void polar_is_another_view_of_the_position(void **state)
{
    (void)state;
    stage_open(LOOPS "[world]\naxes = blender\n[emitter a]\nsound = flat\npolar = 90 0 2\n");
    assert_at(0, "/emitter/a", 2, 0, 0);
    assert_near(stage_sample(1, 0.1), 0.25, 1e-6);
    stage_send(0.2, "/emitter/a/polar 180 30 4");
    assert_at(0.2, "/emitter/a", 0, -4 * cos(M_PI / 6), 2);
    stage_send(0.3, "/emitter/a/position -3 3 0");
    assert_near(ask_point(0.3, "/emitter/a", "polar").x, -45, 1e-5);
    stage_send(0.4, "/listener/position 50 0 0 | /emitter/a/relative 1 | /emitter/a/polar -90 0 2");
    assert_near(stage_sample(0, 0.6), 0.25, 1e-6);
}

static void a_path_s_faults_are_named(void **state)
{
    (void)state;
    assert_contains(stage_faults("[path p]\nclosed = yes\n"), "needs the key `points`");
    assert_contains(stage_faults("[path p]\npoints = 0 0 0, 1 1 1, 2 2\n"), "the last has 2");
    assert_contains(stage_faults(CORNER "[listener]\npath = corner\nposition = 0 0\n"),
                    "keep one of the two");
    stage_open(LOOPS CORNER "[path dot]\npoints = 1 0 0, 1 0 0\nclosed = yes\nshape = smooth\n");
    assert_contains(stage_refuse(0, "/listener/path conrer"), "did you mean \"corner\"");
    stage_send(0, "/play flat path dot steer 1 doppler 1 gain 0.5 | /play flat along dot");
    assert_near(stage_sample(1, 0.5), 0.75, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_position_glides_in_a_straight_line_and_a_new_one_takes_over),
        cmocka_unit_test(what_has_no_place_yet_jumps_and_a_spawn_takes_no_time),
        cmocka_unit_test(a_path_is_travelled_at_its_speed_to_its_end_or_for_ever),
        cmocka_unit_test(a_speed_glides_and_its_default_is_a_metre_a_second),
        cmocka_unit_test(a_smooth_path_through_four_points_is_a_circle_at_an_even_speed),
        cmocka_unit_test(travel_gives_the_exact_doppler_shift_until_it_ends),
        cmocka_unit_test(what_steers_faces_along_its_path_until_it_leaves),
        cmocka_unit_test(travellers_are_heard_as_soon_as_they_are_in_range),
        cmocka_unit_test(a_pause_holds_a_journey),
        cmocka_unit_test(journeys_go_on_after_a_dump_and_in_a_new_engine),
        cmocka_unit_test(an_edit_moves_a_path_under_its_travellers_or_leaves_them_standing),
        cmocka_unit_test(geometry_glides_too),
        cmocka_unit_test(polar_is_another_view_of_the_position),
        cmocka_unit_test(a_path_s_faults_are_named),
    };
    return stage_run_tests(tests);
}
