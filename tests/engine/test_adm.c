// ADM-OSC 1.0. The ranges and formulas are those of its specification.

#include "tests/support/stage.h"

#define OBJECT "[sound flat]\nloop = yes\n[emitter 1]\nsound = flat\n"
#define RADIUS "[adm]\nradius = 10\n"

static void assert_answer(const char *address, const double *expected, guint count)
{
    g_auto(GStrv) words = g_strsplit(stage_ask_text(0, address), " ", -1);
    assert_int_equal(g_strv_length(words), count);
    for (guint i = 0; i < count; i++)
        assert_near(g_ascii_strtod(words[i], NULL), expected[i], 1e-4);
}

#define assert_answers(address, ...) \
    assert_answer(address, (double[]){__VA_ARGS__}, G_N_ELEMENTS(((double[]){__VA_ARGS__})))

static void every_value_reads_back_and_is_clamped(void **state)
{
    (void)state;
    const char *const values[][4] = {
        // The address, a value, and what lies beyond each end of its range becomes.
        {"obj/1/azim", "-22.5", "-180", "180"},
        {"obj/1/elev", "12.7", "-90", "90"},
        {"obj/1/dist", "0.9", "0", "1"},
        {"obj/1/aed", "-22.5 12.7 0.9", "-180 -90 0", "180 90 1"},
        {"obj/1/x", "-0.9", "-1", "1"},
        {"obj/1/y", "0.15", "-1", "1"},
        {"obj/1/z", "0.7", "-1", "1"},
        {"obj/1/xy", "0.5 0", "-1 -1", "1 1"},
        {"obj/1/xyz", "-0.9 0.15 0.7", "-1 -1 -1", "1 1 1"},
        {"obj/1/w", "0.2", "0", "1"},
        {"obj/1/gain", "0.707", "0", "16"},
        {"obj/1/dRef", "0.2", "0", "1"},
        {"obj/1/dMax", "21.3", "0", "999"},
        {"obj/1/mute", "1", "0", "1"},
        {"lis/xyz", "0 0.5 -0.2", "-1 -1 -1", "1 1 1"},
        {"lis/x", "0.25", "-1", "1"},
        {"lis/ypr", "-45 30 5", "-180 -180 -180", "180 180 180"},
        {"lis/pitch", "120", "-180", "180"},
    };
    stage_open(OBJECT RADIUS);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        g_autofree char *address = g_strconcat("/adm/", values[i][0], NULL);
        g_auto(GStrv) numbers = g_strsplit(values[i][1], " ", -1);
        stage_send(0, "%s %s", address, values[i][1]);
        assert_string_equal(stage_ask_text(0, address), values[i][1]);
        for (int end = 0; end < 2; end++) {
            g_autoptr(GString) message = g_string_new(address);
            for (char **number = numbers; *number; number++)
                g_string_append(message, end ? " 999" : " -999");
            stage_send(0, "%s", message->str);
            assert_string_equal(stage_ask_text(0, address), values[i][2 + end]);
        }
    }
}

static void polar_and_cartesian_agree_in_every_world(void **state)
{
    (void)state;
    // Each world's coordinates of the point 1 to the right, 2 to the front and 3 up.
    const struct {
        const char *axes;
        double x, y, z;
    } worlds[] = {
        {"opengl", 1, 3, -2}, {"unity", 1, 3, 2}, {"unreal", 2, 1, 3}, {"blender", 1, 2, 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(worlds); i++) {
        g_autofree char *scene =
            g_strconcat(OBJECT RADIUS "[world]\naxes = ", worlds[i].axes, NULL);
        stage_open(scene);
        stage_send(0, "/adm/obj/1/xyz 0.1 0.2 0.3 | /adm/lis/xyz 0.1 0.2 0.3");
        assert_answers("/emitter/1/position", worlds[i].x, worlds[i].y, worlds[i].z);
        assert_answers("/listener/position", worlds[i].x, worlds[i].y, worlds[i].z);
        for (int trial = 0; trial < 20; trial++) {
            double a = random_between(-179, 179), e = random_between(-89, 89),
                   d = random_between(0.1, 1);
            double flat = d * cos(e * M_PI / 180);
            double x = -flat * sin(a * M_PI / 180), y = flat * cos(a * M_PI / 180);
            stage_send(0, "/adm/obj/1/azim %.9f | /adm/obj/1/elev %.9f | /adm/obj/1/dist %.9f", a,
                       e, d);
            assert_answers("/adm/obj/1/xyz", x, y, d * sin(e * M_PI / 180));
            stage_send(0, "/adm/obj/1/xy %.9f %.9f", x, y);
            assert_answers("/adm/obj/1/aed", a, e, d);
        }
    }
}

static void positive_angles_are_to_the_left(void **state)
{
    (void)state;
    stage_open(OBJECT RADIUS);
    stage_send(0, "/adm/obj/1/aed 90 0 1");
    stage_send(0.5,
               "/adm/obj/1/dist 0 | /adm/obj/1/azim 0 | /adm/obj/1/dist 1 | /adm/lis/ypr 90 0 0");
    assert_near(stage_sample(0, 0.4), 0.5, 1e-5);
    assert_near(stage_sample(1, 0.9), 0.5, 1e-5);
    stage_send(1, "/adm/obj/1/xyz 0 0 -1 | /adm/lis/ypr 0 0 90");
    assert_near(stage_sample(1, 1.4), 0.5, 1e-5);
}

static void it_is_at_full_level_within_dref_and_dmax_scales_it(void **state)
{
    (void)state;
    stage_open(MONO OBJECT RADIUS);
    stage_send(0, "/adm/obj/1/xyz 1 1 1");
    assert_near(stage_ask(0, "/emitter/1/level"), 1, 1e-6);
    stage_send(0, "/adm/obj/1/aed 0 0 0.8 | /adm/obj/1/dref 0.2");
    assert_near(stage_ask(0, "/emitter/1/level"), 0.25, 1e-6);
    stage_send(0, "/adm/radius 20");
    assert_answers("/emitter/1/position", 0, 0, -16);
    stage_send(0, "/adm/obj/1/dmax 50");
    assert_answers("/emitter/1/position", 0, 0, -40);
    assert_near(stage_gain(0.1), 0.25, 1e-6);
    stage_send(0.2, "/emitter/1/min_distance 20");
    assert_near(stage_ask(0.2, "/adm/obj/1/dref"), 0.4, 1e-6);
    stage_send(0.2, "/adm/obj/1/dist 1");
    assert_near(stage_gain(0.4), 0.4, 1e-6);
}

static void objects_play_their_inputs_unless_the_scene_says_otherwise(void **state)
{
    (void)state;
    stage_open(
        "[adm]\nobjects = 3\n[emitter 2]\ngain = 0.5\n[emitter 3]\nsound = flat\nloop = yes\n"
        "[emitter car]\nsound = flat\n");
    assert_near(stage_ask(0, "/sound/in_2/input"), 2, 0);
    assert_string_equal(stage_ask_text(0, "/emitter/2/sound"), "in_2");
    assert_string_equal(stage_ask_text(0, "/emitter/3/sound"), "flat");
    assert_answers("/adm/obj/1/aed", 0, 0, 1);
    assert_answers("/adm/obj/2/gain", 0.5);
    stage_send(0, "/adm/obj/*/gain 0.25 | /adm/obj/[23]/name \"kick drum\"");
    assert_answers("/emitter/car/gain", 1);
    stage_replies();
    stage_send(0, "/adm/obj/*/gain | /adm/obj/*/name");
    assert_string_equal(stage_replies(),
                        "0 /adm/obj/1/gain 0.25\n0 /adm/obj/2/gain 0.25\n0 /adm/obj/3/gain 0.25\n"
                        "0 /adm/obj/1/name \"\"\n0 /adm/obj/2/name \"kick drum\"\n"
                        "0 /adm/obj/3/name \"kick drum\"\n");
}

static void a_missing_object_or_cue_is_refused_alone(void **state)
{
    (void)state;
    stage_open(OBJECT);
    assert_contains(stage_refuse(0, "/adm/obj/9/gain 0.5 | /adm/obj/1/gain 0.5"),
                    "no emitter \"9\"");
    assert_answers("/emitter/1/gain", 0.5);
    assert_contains(stage_refuse(0, "/adm/obj/1/azimuth 3"), "did you mean \"obj/N/azim\"");
    assert_contains(stage_refuse(0, "/adm/obj/1/xyz 1 1"), "it takes X Y Z");
    assert_contains(stage_refuse(0, "/adm/env/change night | /adm/obj/1/gain 0.25"),
                    "no cue \"night\"");
    assert_answers("/emitter/1/gain", 0.25);
}

static void a_change_fires_its_cue_and_a_dump_does_not_fire_it_again(void **state)
{
    (void)state;
    const char *scene = MONO OBJECT RADIUS "[cue day]\ndo = /adm/obj/1/gain 0.5\n"
                                           "do = /at 0.1 /adm/obj/1/aed 30 10 0\n";
    stage_open(scene);
    stage_send(0, "/adm/env/change day");
    assert_string_equal(stage_ask_text(0, "/adm/env/change"), "day");
    assert_near(stage_gain(0.05), 0.5, 1e-6);
    stage_send(0.2, "/adm/obj/1/gain 0.25 | /adm/obj/1/dmax 3 | /adm/obj/1/name \"a # \\\"b\\\"\"");
    g_autofree char *label = g_strdup(stage_ask_text(0.2, "/emitter/1/label"));
    g_auto(GStrv) dump = stage_dump(0.3);
    stage_restore(scene, dump);
    assert_answers("/adm/obj/1/aed", 30, 10, 0);
    assert_answers("/adm/obj/1/dmax", 3);
    assert_string_equal(stage_ask_text(0, "/adm/obj/1/name"), label);
    assert_near(stage_gain(0.2), 0.25, 1e-6);
    assert_contains(stage_faults("[cue c]\ndo = /adm/env/change c\n"), "calls itself");
}

static void a_parameter_keeps_an_address_under_a_new_root(void **state)
{
    (void)state;
    stage_open(OBJECT "[param p]\naddress = /adm/obj/1/gain\n[param q]\naddress = /path/left\n");
    stage_send(0, "/adm/obj/1/gain 0.5 | /adm/obj/7/other 1 | /path/left 3");
    stage_send(0, "/path/right 4");
    assert_answers("/param/p", 0.5);
    assert_answers("/param/q", 3);
    assert_answers("/emitter/1/gain", 1);
}

static void a_mute_silences_a_player_and_keeps_its_gain_and_its_time(void **state)
{
    (void)state;
    const char *const mutes[] = {"/emitter/1/mute", "/sound/ramp/mute", "/adm/obj/1/mute",
                                 "/ambience/1/mute"};
    for (size_t i = 0; i < G_N_ELEMENTS(mutes); i++) {
        stage_open(MONO);
        stage_send(0, "/%s/1/spawn ramp gain 0.5", i == 3 ? "ambience" : "emitter");
        stage_send(1, "%s 1", mutes[i]);
        assert_contains(stage_ask_text(1.5, i == 3 ? "/ambience/1/explain" : "/emitter/1/explain"),
                        "silent: mute");
        stage_send(2, "%s 0", mutes[i]);
        assert_near(stage_peak(0, 1.03, 2), 0, 0);
        assert_near(stage_sample(0, 3), 0.5 * 0.375, 1e-4);
        assert_between(stage_click_db(0, 0.9, 2.1), -300, NO_CLICK);
    }
}

static void the_listener_s_angles_replace_its_up(void **state)
{
    (void)state;
    stage_open(OBJECT);
    stage_send(0, "/listener/up 1 0 0 | /adm/lis/ypr 0 0 0");
    assert_answers("/listener/up", 0, 1, 0);
    g_auto(GStrv) dump = stage_dump(0);
    for (char **line = dump; *line; line++)
        assert_false(g_str_has_prefix(*line, "0 /listener/up"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_value_reads_back_and_is_clamped),
        cmocka_unit_test(polar_and_cartesian_agree_in_every_world),
        cmocka_unit_test(positive_angles_are_to_the_left),
        cmocka_unit_test(it_is_at_full_level_within_dref_and_dmax_scales_it),
        cmocka_unit_test(objects_play_their_inputs_unless_the_scene_says_otherwise),
        cmocka_unit_test(a_missing_object_or_cue_is_refused_alone),
        cmocka_unit_test(a_change_fires_its_cue_and_a_dump_does_not_fire_it_again),
        cmocka_unit_test(a_parameter_keeps_an_address_under_a_new_root),
        cmocka_unit_test(a_mute_silences_a_player_and_keeps_its_gain_and_its_time),
        cmocka_unit_test(the_listener_s_angles_replace_its_up),
    };
    return stage_run_tests(tests);
}
