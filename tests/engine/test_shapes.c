// Emitters that are more than a point. First-order AmbiX shows their direction and width at once.

#include "tests/support/stage.h"

#define LOOPS "[sound flat]\nloop = yes\n[sound hum]\nloop = yes\n"
#define AMBIX "[output]\nlayout = ambix1\n" LOOPS
#define RIVER "[path river]\npoints = 4 0 -5000, 4 0 5000\n"
#define BEND "[path bend]\npoints = -5 0 -40, -5 0 10, 5 0 10, 5 0 -40\n"

// As right, up and forward. Its length is 1 for a point, and 0 for what is all round.
static Vec3 mean_direction(double seconds)
{
    Vec3 way = {-stage_sample(1, seconds), stage_sample(2, seconds), stage_sample(3, seconds)};
    return vec3_scale(way, 1 / stage_sample(0, seconds));
}

static void each_shape_is_as_far_as_its_nearest_point(void **state)
{
    (void)state;
    const struct {
        const char *shape;
        double distance;
    } cases[] = {
        {"along river", 4},
        {"6 3 77 along river", sqrt(109)},
        {"along bend", 5},
        {"sphere 0 6 8 2", 8},
        {"box 13 14 0 20 20 20", 5},
        {"box 10 0 0 2 2 2 45", 10 - M_SQRT2},
        {"0 0 -8 box 0 0 0 2 2 2", 7},
        {"polygon -9 -3 9 -3 9 9 7 9 7 -2 -9 -2", 2},
        {"polygon -9 -9 9 -9 0 9 height 6 7", 6},
        {"sphere 1 0 0 30", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        stage_open(MONO LOOPS RIVER BEND);
        stage_send(0, "/emitter/a/spawn flat %s", cases[i].shape);
        assert_near(stage_gain(0.1), 1 / cases[i].distance, 1e-5);
        assert_string_equal(stage_ask_text(0.2, "/emitter/a/bus"), "world");
    }
}

// The mean of the directions in an arc of twice `half` is sin(half) / half of its middle one.
static void a_shape_is_as_wide_as_it_looks(void **state)
{
    (void)state;
    const struct {
        const char *world, *shape;
        double half;
    } cases[] = {
        {"opengl", "along river", atan(5000 / 4.0)},
        {"opengl", "19996 0 0 along river", atan(0.25)},
        {"opengl", "sphere 10 0 0 5", M_PI / 6},
        {"opengl", "sphere 10 0 0 0", 1e-9},
        {"opengl", "box 6 0 0 4 30 8", M_PI / 4},
        {"blender", "box 6 0 0 4 8 30", M_PI / 4},
        {"opengl", "polygon 2 -6 2 6 9 0", atan(3)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *scene = g_strconcat(AMBIX RIVER "[world]\naxes = ", cases[i].world, NULL);
        stage_open(scene);
        stage_send(0, "/play flat %s rolloff none", cases[i].shape);
        Vec3 mean = mean_direction(0.1);
        assert_near(mean.x, sin(cases[i].half) / cases[i].half, 0.007);
        assert_near(hypot(mean.y, mean.z), 0, 1e-4);
    }
}

// The far stretches of a long line are passed over, which must change next to nothing.
static void a_winding_line_sounds_as_the_sum_of_its_metres(void **state)
{
    (void)state;
    enum { POINTS = 1000, STEPS = 100 };
    Vec3 points[POINTS] = {{0}};
    g_autoptr(GString) scene = g_string_new(AMBIX "[path winding]\npoints = 0 0 0");
    for (int i = 1; i < POINTS; i++) {
        Vec3 step = {random_below(7) - 2, random_below(3) - 1, random_below(9) - 4};
        points[i] = vec3_add(points[i - 1], step);
        g_string_append_printf(scene, ", %g %g %g", points[i].x, points[i].y, points[i].z);
    }
    stage_open(g_string_append(scene, "\n[emitter a]\nsound = flat\nalong = winding\n")->str);
    for (int trial = 0; trial < 20; trial++) {
        Vec3 listener = {random_below(1200) - 100, 60, random_below(200) - 100}, sum = {0};
        double power = 0, least = INFINITY;
        for (int i = 0; i < (POINTS - 1) * STEPS; i++) {
            const Vec3 *from = &points[i / STEPS];
            Vec3 way =
                vec3_sub(vec3_between(from[0], from[1], (i % STEPS + 0.5) / STEPS), listener);
            double share = vec3_length(vec3_sub(from[1], from[0])) / vec3_dot(way, way);
            sum = vec3_add(sum, vec3_scale(vec3_unit(way), share));
            power += share;
            least = fmin(least, vec3_length(way));
        }
        double time = 0.1 * trial;
        stage_send(time, "/listener/teleport %g 60 %g", listener.x, listener.z);
        assert_db_near(stage_sample(0, time + 0.05), 0.5 / least, 0.01);
        sum.z = -sum.z;
        assert_near(vec3_length(vec3_sub(mean_direction(time + 0.05), vec3_scale(sum, 1 / power))),
                    0, 0.005);
    }
}

static void inside_a_shape_it_is_all_round_at_full_level(void **state)
{
    (void)state;
    const char *const shapes[] = {"sphere 3 0 0 5", "box 3 1 0 8 4 9 20", "polygon -1 -1 9 -1 0 9",
                                  "-4 0 0 along river"};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        stage_open(AMBIX RIVER);
        stage_send(0, "/play flat %s", shapes[i]);
        assert_near(stage_sample(0, 0.1), 0.5, 1e-5);
        assert_near(vec3_length(mean_direction(0.1)), 0, 1e-5);
    }
}

static void nothing_jumps_between_two_banks_or_at_an_edge(void **state)
{
    (void)state;
    const char *const shapes[] = {"along bend", "box 0 0 0 6 6 6", "sphere 0 0 0 3",
                                  "polygon -6 -9 -4 -9 -4 5 4 5 4 -9 6 -9 6 9 -6 9"};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        stage_open(AMBIX BEND "[listener]\nposition = -9 0 0\n");
        stage_send(0, "/play flat %s | /listener/position 9 0 0 9", shapes[i]);
        assert_between(mean_direction(0.1).x, 0.3, 1);
        for (int step = 1; step < 450; step++) {
            Vec3 before = mean_direction(step * 0.02);
            assert_near(vec3_length(vec3_sub(mean_direction(step * 0.02 + 0.02), before)), 0, 0.06);
        }
        assert_between(mean_direction(8.9).x, -1, -0.3);
    }
}

static void a_shape_comes_into_range_by_its_nearest_point(void **state)
{
    (void)state;
    const char *const shapes[] = {"along river", "box 54 0 0 100 9 9000",
                                  "polygon 4 -5000 4 5000 900 0", "sphere 5004 0 4000 5000"};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        stage_open(MONO LOOPS RIVER "[listener]\nposition = -90 0 4000\n");
        stage_send(0, "/play flat %s max_distance 20", shapes[i]);
        assert_near(stage_ask(0.5, "/status/voices"), 0, 0);
        stage_send(0.5, "/listener/teleport 0 0 4000");
        assert_near(stage_gain(0.6), 0.25, 1e-5);
    }
}

static void each_listener_hears_it_from_its_own_nearest_point(void **state)
{
    (void)state;
    stage_open(MONO LOOPS RIVER "[listener far]\nposition = 12 0 900\n[output far]\nlayout = mono\n"
                                "[emitter a]\nsound = flat\nalong = river\n");
    assert_near(stage_gain(0.1), 0.25, 1e-5);
    assert_string_equal(stage_ask_text(0.2, "/output/far/get /emitter/a/level"), "0.125");
}

static void walls_count_on_the_way_to_its_nearest_point(void **state)
{
    (void)state;
    stage_open(MONO LOOPS RIVER "[geometry hut]\nbox = 0 0 100 4 4 4\n"
                                "[emitter a]\nsound = flat\nalong = river\n");
    assert_near(stage_ask(0.5, "/emitter/a/level"), 0.25, 1e-5);
    stage_send(0.5, "/listener/teleport 0 0 100");
    assert_db_near(stage_ask(1.5, "/emitter/a/level"), 0.25 * pow(10, -18 / 20.0), 0.1);
    stage_send(1.5, "/listener/teleport 0 0 110");
    assert_near(stage_ask(2.5, "/emitter/a/level"), 0.25, 1e-5);
}

static void each_listener_has_its_own_walls_before_it(void **state)
{
    (void)state;
    stage_open(MONO LOOPS RIVER "[geometry hut]\nbox = 0 0 100 4 4 4\n"
                                "[listener inside]\nposition = 0 0 100\n[output inside]\n"
                                "[listener behind]\nposition = 0 0 110\n[output behind]\n"
                                "[emitter a]\nsound = flat\nalong = river\n");
    assert_near(stage_ask(1, "/emitter/a/level"), 0.25, 1e-5);
    assert_below(stage_ask(1, "/output/inside/get /emitter/a/level"), 0.25 * pow(10, -17 / 20.0));
    assert_near(stage_ask(1, "/output/behind/get /emitter/a/level"), 0.25, 1e-5);
}

static void a_shape_travels_and_survives_a_dump(void **state)
{
    (void)state;
    const char *scene = MONO LOOPS "[path rails]\npoints = 0 0 -40, 0 0 0\n";
    stage_open(scene);
    stage_send(0, "/play flat path rails speed 10 box 0 0 0 2 2 20");
    g_auto(GStrv) dump = stage_dump(1);
    stage_restore(scene, dump);
    assert_near(stage_gain(1), 0.1, 1e-4);
}

static void spread_widens_a_point_at_any_distance(void **state)
{
    (void)state;
    stage_open(AMBIX);
    stage_send(0, "/play flat 50 0 0 spread 0.25");
    assert_near(mean_direction(0.1).x, 0.75, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_is_as_far_as_its_nearest_point),
        cmocka_unit_test(a_shape_is_as_wide_as_it_looks),
        cmocka_unit_test(a_winding_line_sounds_as_the_sum_of_its_metres),
        cmocka_unit_test(inside_a_shape_it_is_all_round_at_full_level),
        cmocka_unit_test(nothing_jumps_between_two_banks_or_at_an_edge),
        cmocka_unit_test(a_shape_comes_into_range_by_its_nearest_point),
        cmocka_unit_test(each_listener_hears_it_from_its_own_nearest_point),
        cmocka_unit_test(walls_count_on_the_way_to_its_nearest_point),
        cmocka_unit_test(each_listener_has_its_own_walls_before_it),
        cmocka_unit_test(a_shape_travels_and_survives_a_dump),
        cmocka_unit_test(spread_widens_a_point_at_any_distance),
    };
    return stage_run_tests(tests);
}
