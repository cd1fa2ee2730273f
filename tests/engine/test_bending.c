// Sound that comes round corners, as it is rendered. ROUNDS=10 gives the manual's figures.
#include "daemon/acoustics/backend.h"
#include "daemon/base/bands.h"
#include "tests/support/plan.h"
#include "tests/support/stage.h"

#define AMBIX "[output]\nlayout = ambix1\n"
#define EARS "[listener]\nposition = 0 1.5 5\n"
#define RADIO(sound) "[emitter radio]\nsound = " sound "\nloop = yes\nposition = 0 1.5 -5\n"
#define GROUND "[geometry ground]\nbox = 0 0 0 400 0 400\ndb = -96\n"
#define BARRIER(thickness) GROUND "[geometry wall]\nbox = 0 1.5 0 400 3 " thickness "\n"
#define CLOSED "[geometry shell]\nbox = 0 1.5 0 12 3 12\ndb = -96\n"

static GRand *dice;

static int setup(void **state)
{
    stage_setup(state);
    dice = g_rand_new_with_seed(19);
    float chord[STAGE_RATE] = {0};
    for (int i = 0; i < STAGE_RATE * BANDS; i++)
        chord[i / BANDS] += 0.25F * (float)sin(2 * G_PI * BAND_HZ[i % BANDS] * (i - i % BANDS) /
                                               BANDS / STAGE_RATE);
    soundfile_write_samples("chord.wav", (ToneFile){.frames = STAGE_RATE}, chord);
    return 0;
}

static int teardown(void **state)
{
    g_rand_free(dice);
    return stage_teardown(state);
}

static void open_level(const char *scene)
{
    if (!backend_is_present(NULL))
        skip();
    stage_open(scene);
}

static double band_db(int band, double from)
{
    return decibels(stage_amplitude(0, BAND_HZ[band], from, from + 0.04) / 0.25);
}

static double barrier_db(double extra, int band, double most)
{
    return -fmin(10 * log10(3 + 20 * 2 * extra * BAND_HZ[band] / 343), most);
}

// AmbiX has left, up and front after its first channel.
static Vec3 heard_from(double from, double until)
{
    double sums[4] = {0};
    stage_audio(0, from, until);
    for (int channel = 0; channel < 4; channel++) {
        const float *all = stage_audio(0, from, until), *part = stage_audio(channel, from, until);
        for (int i = 0; i < (until - from) * STAGE_RATE - 1; i++)
            sums[channel] += all[i] * part[i];
    }
    return vec3_scale((Vec3){-sums[1], sums[2], -sums[3]}, 1 / sums[0]);
}

static double degrees_between(Vec3 a, Vec3 b)
{
    return acos(fmin(vec3_dot(vec3_unit(a), vec3_unit(b)), 1)) * 180 / G_PI;
}

static void a_barrier_takes_what_the_chart_says(void **state G_GNUC_UNUSED)
{
    const double tops[] = {1.75, 2, 3, 5, 9}, thicknesses[] = {0, 0.2};
    double worst = 0;
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(tops); i++) {
        double top = tops[i / 2], thickness = thicknesses[i % 2], side = 5 - thickness / 2;
        g_autofree char *scene = g_strdup_printf(
            AMBIX EARS RADIO("chord") GROUND "[geometry wall]\nbox = 0 0 0 400 %g %g\ndb = -96\n",
            2 * top, thickness);
        open_level(scene);
        double length = 2 * hypot(side, top - 1.5) + thickness;
        for (int band = 0; band < BANDS; band++)
            worst = fmax(worst, fabs(band_db(band, 0.01) - barrier_db(length - 10, band, 20) +
                                     decibels(length)));
        assert_near(decibels(stage_ask(0.06, "/emitter/radio/level")), band_db(BAND_MID, 0.01),
                    0.05);
        assert_between(degrees_between(heard_from(0.01, 0.05), (Vec3){0, top - 1.5, -side}), 0,
                       0.1);
    }
    print_message("barrier loss is out by at most %.2f dB\n", worst);
    assert_between(worst, 0, 1.5);
}

static void two_edges_take_up_to_25_db(void **state G_GNUC_UNUSED)
{
    open_level(MONO EARS RADIO("chord") "rolloff = none\n" BARRIER("6") "db = -96\n");
    for (int band = 0; band < BANDS; band++)
        assert_near(band_db(band, 0.01), barrier_db(1, band, 25), 0.2);
}

static void walls_pass_their_materials_three_bands(void **state G_GNUC_UNUSED)
{
    const double materials[][BANDS] = {
        {-38, -52, -63}, {-21, -31, -22}, {-31, -40, -36}, {-6, -6, -24}, {-20, -12, -3}};
    for (size_t i = 0; i < G_N_ELEMENTS(materials); i++) {
        const double *db = materials[i];
        g_autofree char *scene = g_strdup_printf(
            MONO EARS RADIO("chord") "rolloff = none\n[material m]\ntransmission = %g %g "
                                     "%g\n[geometry cell]\nbox = 0 1.5 -5 2 2 2\nmaterial = m\n",
            db[0], db[1], db[2]);
        open_level(scene);
        for (int band = 0; band < BANDS; band++)
            assert_near(band_db(band, 0.02), db[band], 0.5);
        assert_string_equal(stage_ask_text(0.1, "/emitter/radio/route"), "");
    }
}

static void both_parts_are_as_loud_as_the_sum_of_their_powers(void **state G_GNUC_UNUSED)
{
    const double cutoffs[] = {20000, 1000, 300}, length = 2 * hypot(5, 1.5);
    for (size_t i = 0; i < G_N_ELEMENTS(cutoffs); i++) {
        g_autofree char *scene = g_strdup_printf(
            MONO EARS RADIO("chord") BARRIER("0") "db = -15\nlowpass = %g\n", cutoffs[i]);
        open_level(scene);
        double through = pow(10, -15.0 / 10) / 100, round[BANDS];
        for (int band = 0; band < BANDS; band++) {
            round[band] = pow(10, barrier_db(length - 10, band, 20) / 10) / (length * length);
            double filtered = through / (1 + pow(BAND_HZ[band] / cutoffs[i], 4));
            assert_near(band_db(band, 0.03), 10 * log10(filtered + round[band]), 0.5);
        }
        assert_db_near(stage_ask(0.1, "/emitter/radio/level"), sqrt(through + round[BAND_MID]),
                       0.05);
    }
}

static void the_route_and_the_explanation_say_how_it_comes(void **state G_GNUC_UNUSED)
{
    open_level(MONO EARS RADIO("tone") BARRIER("0.2") "db = -30\n");
    g_auto(GStrv) numbers = g_strsplit(stage_ask_text(0, "/emitter/radio/route"), " ", 0);
    const double route[] = {2 * hypot(4.9, 1.5) + 0.2, 0, 3, 0.1, 0, 3, -0.1};
    assert_int_equal(g_strv_length(numbers), G_N_ELEMENTS(route));
    for (size_t i = 0; i < G_N_ELEMENTS(route); i++)
        assert_near(g_ascii_strtod(numbers[i], NULL), route[i], 0.01);
    assert_contains(stage_ask_text(0, "/emitter/radio/explain"), "\"through walls\" -30");
    assert_contains(stage_ask_text(0, "/emitter/radio/explain"), "\"way round\" -17.8");

    stage_send(0.1, "/emitter/radio/occlusion 0");
    assert_near(stage_ask(0.2, "/emitter/radio/level"), 0.1, 1e-6);
    assert_string_equal(stage_ask_text(0.2, "/emitter/radio/route"), "");
    stage_send(0.2, "/emitter/radio/occlusion auto | /geometry/wall/enabled 0");
    assert_near(stage_ask(0.5, "/emitter/radio/level"), 0.1, 1e-6);
    assert_string_equal(stage_ask_text(0.5, "/emitter/radio/route"), "");
}

static void a_cone_is_aimed_at_the_way_out(void **state G_GNUC_UNUSED)
{
    open_level(MONO EARS RADIO(
        "tone") "cone = 10 20 0\nforward = 0 1.5 5\nrolloff = none\n" BARRIER("0") "db = -96\n");
    assert_near(decibels(stage_ask(0, "/emitter/radio/level")), barrier_db(0.44, BAND_MID, 20),
                0.1);
}

static Plan *open_plan(const char *sections, double db)
{
    PlanShape shape = {4, 4, 1, .door = 0.8, .door_share = 0.4};
    shape.room = g_rand_double_range(dice, 4, 7);
    shape.wall = g_rand_double_range(dice, 0.02, 0.35);
    shape.radians = g_rand_double_range(dice, 0, 2 * G_PI);
    shape.offset.y = g_rand_double(dice);
    Plan *plan = plan_new(shape, dice);
    g_autofree char *obj = soup_to_obj(plan->soup);
    assert_true(g_file_set_contents(soundfile_path("plan.obj"), obj, -1, NULL));
    g_autofree char *scene =
        g_strdup_printf("%s[geometry plan]\nfile = plan.obj\ndb = %g\n", sections, db);
    open_level(scene);
    return plan;
}

#define XYZ(point) (point).x, (point).y, (point).z

static gint compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Each is a one-shot, which starts as the listener jumps, and is measured in its first 10 ms.
static void a_hidden_sound_comes_from_the_last_doorway(void **state G_GNUC_UNUSED)
{
    g_autoptr(GArray) errors = g_array_new(FALSE, FALSE, sizeof(double));
    for (int plans = 0; plans < 5 * random_rounds(); plans++) {
        g_autoptr(Plan) plan = open_plan(AMBIX, -96);
        for (int i = 0; i < 40; i++) {
            Vec3 listener = plan_any_point(plan, dice), source = plan_any_point(plan, dice);
            g_autoptr(GArray) corners = plan_shortest(plan, listener, source).corners;
            listener = plan_to_world(plan, listener);
            if (!corners->len)
                continue;
            double now = i * 0.05;
            stage_send(now, "/emitter/a/spawn flat %f %f %f | /listener/teleport %f %f %f",
                       XYZ(plan_to_world(plan, source)), XYZ(listener));
            stage_send(now + 0.02, "/emitter/a/kill");
            Vec3 way = vec3_sub(plan_to_world(plan, g_array_index(corners, Vec3, 0)), listener);
            double error = degrees_between(heard_from(now, now + 0.01), way);
            g_array_append_val(errors, error);
        }
    }
    g_array_sort(errors, compare_doubles);
    double median = g_array_index(errors, double, errors->len / 2);
    double high = g_array_index(errors, double, errors->len * 95 / 100);
    print_message(
        "%u directions are out by %.2f degrees at the median, %.2f at the 95th percentile\n",
        errors->len, median, high);
    assert_between(median, 0, 1);
    assert_between(high, 0, 8);
}

// At 1.5 m/s, past one sound that is somewhere in the plan.
static void count_steps(double db, int *steps, int *leaps)
{
    g_autoptr(Plan) plan = open_plan("[output]\nlayout = stereo\n", db);
    g_autoptr(GArray) walk = plan_walk(plan, 30, 0.05, dice);
    Vec3 source = plan_to_world(plan, plan_any_point(plan, dice));
    double last = 0;
    for (guint i = 0; i < walk->len; i++) {
        stage_send(i / 30.0, "/listener/position %f %f %f",
                   XYZ(plan_to_world(plan, g_array_index(walk, Vec3, i))));
        if (i == 0)
            stage_send(0, "/emitter/a/spawn hum %f %f %f loop 1", XYZ(source));
        double level = decibels(stage_ask(i / 30.0, "/emitter/a/level"));
        *leaps += i > 0 && !(fabs(level - last) < 1);
        last = level;
    }
    *steps += (int)walk->len - 1;
    for (int channel = 0; channel < 2; channel++)
        assert_between(stage_click_db(channel, 0.05, walk->len / 30.0), -300, NO_CLICK);
}

static void on_a_walk_the_level_is_smooth_and_nothing_clicks(void **state G_GNUC_UNUSED)
{
    const double walls[] = {-96, -18};
    for (size_t i = 0; i < G_N_ELEMENTS(walls); i++) {
        int steps = 0, leaps = 0;
        for (int walks = 0; walks < 8 * random_rounds(); walks++)
            count_steps(walls[i], &steps, &leaps);
        print_message("walls of %g dB: %d of %d steps change the level by 1 dB or more\n", walls[i],
                      leaps, steps);
        assert_between(leaps, 0, steps / 100.0);
    }
}

// The listener passes the middle between two doors, at 1 m/s.
static void where_two_doors_tie_nothing_jumps(void **state G_GNUC_UNUSED)
{
    open_level(AMBIX "[listener]\nposition = -1 1.5 3\n" RADIO("flat") CLOSED
               "[geometry wall]\nbox = 0 1.5 0 10 3 0.2\ndb = -96\n");
    for (int step = 1; step <= 100; step++)
        stage_send(step * 0.02, "/listener/position %g 1.5 3", step * 0.02 - 1);
    for (int step = 5; step < 100; step++) {
        double now = step * 0.02;
        assert_between(
            vec3_distance(heard_from(now, now + 0.002), heard_from(now + 0.02, now + 0.022)), 0,
            0.1);
        assert_db_near(stage_sample(0, now + 0.02), stage_sample(0, now), 0.1);
    }
    assert_between(degrees_between(heard_from(0.1, 0.11), (Vec3){-4.1, 0, -2.9}), 0, 1);
    assert_between(degrees_between(heard_from(2.2, 2.21), (Vec3){4, 0, -2.9}), 0, 1);
}

static void a_shot_is_right_at_once_after_a_door_opens(void **state G_GNUC_UNUSED)
{
    open_level(MONO EARS CLOSED "[geometry wall]\nbox = -0.5 1.5 0 11 3 0\ndb = -96\n[geometry "
                                "door]\nbox = 5.5 1.5 0 1 3 0\ndb = -96\n");
    stage_send(0.1, "/play flat 0 1.5 -5 rolloff none");
    assert_near(stage_peak(0, 0, 0.13), 0, 0);
    stage_send(0.15, "/server/panic");
    stage_send(0.2, "/geometry/door/remove | /play flat 0 1.5 -5 rolloff none");
    assert_near(stage_gain(0.203), 0.1, 0.001);
}

static void a_render_does_not_depend_on_the_period(void **state G_GNUC_UNUSED)
{
    const int periods[] = {256, 61, 1024};
    g_autofree float *first = NULL;
    open_level(MONO);
    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
        stage_open_with(EARS RADIO("noise1") CLOSED
                        "[geometry wall]\nbox = -1 1.5 0 10 3 0.2\nmaterial = glass\n[geometry "
                        "door]\nbox = 1 1.5 0 2 3 0.04\nposition = 4 0 0\n",
                        (StageOptions){.period = periods[i]});
        for (int step = 0; step < 60; step++)
            stage_send(step * 0.025, "/listener/position %g 1.5 5 | /geometry/door/rotation %d",
                       step * 0.05, step);
        first = first ? first : stage_copy(0, 0, 1.6);
        assert_between(stage_difference_db(first, 0, 0, 1.6), -INFINITY, -120);
        assert_between(stage_rms(0, 1.5, 1.6), 1e-3, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_barrier_takes_what_the_chart_says),
        cmocka_unit_test(two_edges_take_up_to_25_db),
        cmocka_unit_test(walls_pass_their_materials_three_bands),
        cmocka_unit_test(both_parts_are_as_loud_as_the_sum_of_their_powers),
        cmocka_unit_test(the_route_and_the_explanation_say_how_it_comes),
        cmocka_unit_test(a_cone_is_aimed_at_the_way_out),
        cmocka_unit_test(a_hidden_sound_comes_from_the_last_doorway),
        cmocka_unit_test(on_a_walk_the_level_is_smooth_and_nothing_clicks),
        cmocka_unit_test(where_two_doors_tie_nothing_jumps),
        cmocka_unit_test(a_shot_is_right_at_once_after_a_door_opens),
        cmocka_unit_test(a_render_does_not_depend_on_the_period),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}
