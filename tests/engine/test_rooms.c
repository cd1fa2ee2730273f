// Geometry, occlusion and reverb, through a whole scene.

#include "tests/support/stage.h"

static void append_box(GString *obj, const char *name, Vec3 low, Vec3 high)
{
    static const int faces[][4] = {{1, 2, 4, 3}, {5, 7, 8, 6}, {1, 5, 6, 2},
                                   {3, 4, 8, 7}, {1, 3, 7, 5}, {2, 6, 8, 4}};
    g_string_append_printf(obj, "o %s\n", name);
    for (int i = 0; i < 8; i++)
        g_string_append_printf(obj, "v %g %g %g\n", i & 1 ? high.x : low.x, i & 2 ? high.y : low.y,
                               i & 4 ? high.z : low.z);
    for (size_t i = 0; i < G_N_ELEMENTS(faces); i++)
        g_string_append_printf(obj, "f %d %d %d %d\n", faces[i][0] - 9, faces[i][1] - 9,
                               faces[i][2] - 9, faces[i][3] - 9);
}

// A closed hut round the origin, and a tree 100 m east of it.
static void open_hut(const char *rest)
{
    g_autoptr(GString) obj = g_string_new(NULL);
    append_box(obj, "hut", (Vec3){-3, -2, -3}, (Vec3){3, 2, 3});
    append_box(obj, "OakTree", (Vec3){99, -2, -5}, (Vec3){101, 9, -4});
    assert_true(g_file_set_contents(soundfile_path("hut.obj"), obj->str, -1, NULL));
    g_autofree char *scene =
        g_strconcat(MONO "[geometry hut]\nfile = hut.obj\ndb = -20\nlowpass = 1000\n", rest, NULL);
    stage_open(scene);
}

static void indooriness_and_detectors_drive_ambiences(void **state)
{
    (void)state;
    open_hut("[detector trees]\nmatch = tree\nrange = 0 2\n[tracer]\nlog = yes\n"
             "[ambience room]\nsound = hum\npriority = 1\nweight_param = indooriness\n"
             "[ambience rain]\nsound = hum\npitch = 12\n");
    assert_near(stage_ask(0.001, "/param/indooriness"), 1, 0);
    assert_contains(stage_ask_text(0.5, "/tracer/results"), "0 horizontal 0 0 0 0 0 -3 1 hut");
    stage_send(0.5, "/tracer/outline 5");
    assert_contains(stage_replies(), "0.5 /tracer/outline hut 101 5 -");
    stage_send(1, "/listener/position 100 0 0");
    assert_between(stage_ask(1.2, "/param/indooriness"), 0.1, 0.9);
    assert_near(stage_ask(1.5, "/param/indooriness"), 0, 0);
    assert_near(stage_ask(1.5, "/param/trees"), 0.5, 1e-6);
    assert_contains(stage_log(), "16 of 16");
    assert_db_near(stage_amplitude(0, 100, 0.02, 1.02), 0.5, 0.05);
    assert_db_near(stage_amplitude(0, 200, 1.55, 2.05), 0.5, 0.01);
    assert_below(stage_click_db(0, 0.01, 2), NO_CLICK);
}

static void the_rain_stays_out_beside_a_wall_and_in_a_corner(void **state)
{
    (void)state;
    open_hut("[listener]\nposition = 2.7 0 0\n");
    assert_near(stage_ask(1, "/param/indooriness"), 1, 0);
    stage_send(1, "/listener/position 2.95 0 2.95");
    assert_near(stage_ask(2, "/param/indooriness"), 1, 0);
    stage_send(2, "/listener/position 3.05 0 0");
    assert_near(stage_ask(3, "/param/indooriness"), 0, 0);
}

static void a_shot_behind_a_wall_is_occluded_from_its_first_frame(void **state)
{
    (void)state;
    open_hut("");
    stage_send(0.1003, "/play tone 10 0 0 rolloff none");
    assert_db_near(stage_amplitude(0, 1000, 0.11, 0.2), 0.5 * 0.1 * M_SQRT1_2, 0.05);
    assert_below(stage_peak(0, 0, 1), 0.5 * 0.1);
}

static void a_door_that_moves_or_is_disabled_opens_the_sound_smoothly(void **state)
{
    (void)state;
    const char *const openings[] = {"enabled 0", "position 0 50 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        open_hut("[emitter radio]\nsound = hum\nloop = yes\nposition = 10 0 0\nrolloff = none\n");
        stage_send(0, "/geometry/hut/db -96");
        assert_near(stage_ask(1, "/status/voices"), 0, 0);
        stage_send(1, "/geometry/hut/%s", openings[i]);
        assert_near(stage_ask(1.2, "/emitter/radio/occlusion"), 0, 0);
        assert_db_near(stage_amplitude(0, 100, 1.2, 1.5), 0.5, 0.001);
        assert_below(stage_click_db(0, 0.01, 2), NO_CLICK);
    }
}

static void a_client_s_own_occlusion_overrules_the_geometry(void **state)
{
    (void)state;
    open_hut("");
    stage_send(0, "/emitter/a/spawn flat 10 0 0 loop 1 rolloff none");
    stage_send(1, "/emitter/a/occlusion 0");
    stage_send(2, "/emitter/a/occlusion 0.5");
    stage_send(3, "/emitter/a/occlusion auto");
    assert_near(decibels(stage_gain(0.5)), -20, 0.001);
    assert_near(decibels(stage_gain(1.5)), 0, 0.001);
    assert_near(decibels(stage_gain(2.5)), -9, 0.001);
    assert_near(decibels(stage_gain(3.5)), -20, 0.001);
}

// From how far the tail falls between two windows.
static double measure_decay(double from, double until)
{
    double window = (until - from) / 3;
    double fall = decibels(stage_rms(0, from, from + window) / stage_rms(0, until - window, until));
    return 60 * (until - window - from) / fall;
}

static void the_tail_takes_its_decay_and_then_costs_nothing(void **state)
{
    (void)state;
    const double decays[] = {0.3, 1, 3, 8};
    for (size_t i = 0; i < G_N_ELEMENTS(decays); i++) {
        g_autofree char *scene =
            g_strdup_printf(MONO "[reverb r]\ndecay = %g\ndamping = 0\n", decays[i]);
        stage_open(scene);
        stage_send(0, "/play noise1 reverb 1 gain 0.25");
        double length = stage_run_out();
        assert_between(length, 2 + decays[i], 3 + 2 * decays[i]);
        assert_near(measure_decay(2.1, 2.1 + 0.7 * decays[i]) / decays[i], 1, 0.1);
        assert_near(stage_peak(0, length, length + 1), 0, 0);
    }
}

static void sends_come_from_a_value_or_a_curve(void **state)
{
    (void)state;
    double tails[3];
    for (int i = 0; i < 3; i++) {
        stage_open(MONO "[reverb r]\n[param p]\ndefault = 1\n"
                        "[curve wet]\ninput = p\noutput = reverb\npoints = 0 0, 1 0.25\n");
        stage_send(0, "/play noise1 gain 0.25 %s",
                   (const char *[]){"", "reverb 0.5", "curves wet"}[i]);
        tails[i] = stage_rms(0, 2.05, 2.5);
    }
    assert_near(tails[0], 0, 0);
    assert_between(tails[1], 0.001, 0.1);
    assert_db_near(tails[2], tails[1] / 2, 0.001);
}

static void leaving_a_zone_cuts_no_tail_and_makes_no_click(void **state)
{
    (void)state;
    stage_open(MONO "[reverb street]\ndecay = 0.2\n"
                    "[reverb cave]\ndecay = 4\ndamping = 0\npriority = 1\nsphere = 0 0 0 5\n");
    stage_send(0, "/emitter/a/spawn noise1 reverb 1 gain 0.25");
    stage_send(2, "/listener/position 5.25 0 0");
    assert_near(stage_ask(2, "/reverb/street/level"), 0.25, 1e-6);
    stage_send(2.1, "/listener/position 50 0 0");
    assert_near(measure_decay(2.5, 5), 4, 0.4);

    stage_open(MONO "[reverb street]\n[reverb cave]\npriority = 1\nsphere = 0 0 0 5\n");
    stage_send(0, "/play hum loop 1 offset 0.5 reverb 0.3 gain 0.5");
    for (int i = 1; i < 10; i++)
        stage_send(i * 0.2,
                   "/listener/position %d 0 0 | /reverb/cave/predelay %g | /reverb/street/decay %d",
                   i % 2 * 50, i % 3 * 0.07, 1 + i % 4);
    assert_below(stage_click_db(0, 0, 2.5), NO_CLICK);
}

static void the_master_gain_takes_the_tail_with_it(void **state)
{
    (void)state;
    stage_open(MONO "[reverb r]\ndecay = 5\n");
    stage_send(0, "/play blip reverb 1");
    stage_send(0.5, "/bus/master/gain 0");
    assert_between(stage_peak(0, 0.4, 0.5), 0.001, 1);
    assert_near(stage_peak(0, 0.525, 1), 0, 0);
}

static void a_shot_is_occluded_as_the_messages_for_its_frame_leave_things(void **state)
{
    (void)state;
    const char *const bundles[] = {
        "/emitter/a/spawn flat 0 0 0 rolloff none | /emitter/a/position 10 0 0",
        "/play flat 1 0 0 rolloff none | /listener/position 20 0 0",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bundles); i++) {
        open_hut("");
        stage_send(0.1003, "%s", bundles[i]);
        assert_between(stage_peak(0, 0, 1), 0.5 * 0.1, 0.5 * 0.11);
    }
    open_hut("[listener]\nposition = 0 0 500\n");
    stage_send(0.1, "/play flat 10 0 0 rolloff linear");
    stage_send(0.5, "/listener/teleport 0 0 0");
    assert_between(stage_peak(0, 0, 1), 0.5 * 0.1, 0.5 * 0.11);
}

static void a_zone_s_send_is_the_root_of_its_share(void **state)
{
    (void)state;
    double tails[2];
    for (int i = 0; i < 2; i++) {
        stage_open(i ? MONO "[reverb r]\nweight = 0.25\n" : MONO "[reverb r]\n");
        stage_send(0, "/play blip reverb 1 gain 0.1");
        tails[i] = stage_rms(0, 0.2, 0.5);
    }
    assert_db_near(tails[1], tails[0] / 2, 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indooriness_and_detectors_drive_ambiences),
        cmocka_unit_test(the_rain_stays_out_beside_a_wall_and_in_a_corner),
        cmocka_unit_test(a_shot_behind_a_wall_is_occluded_from_its_first_frame),
        cmocka_unit_test(a_door_that_moves_or_is_disabled_opens_the_sound_smoothly),
        cmocka_unit_test(a_client_s_own_occlusion_overrules_the_geometry),
        cmocka_unit_test(the_tail_takes_its_decay_and_then_costs_nothing),
        cmocka_unit_test(sends_come_from_a_value_or_a_curve),
        cmocka_unit_test(leaving_a_zone_cuts_no_tail_and_makes_no_click),
        cmocka_unit_test(the_master_gain_takes_the_tail_with_it),
        cmocka_unit_test(a_shot_is_occluded_as_the_messages_for_its_frame_leave_things),
        cmocka_unit_test(a_zone_s_send_is_the_root_of_its_share),
    };
    return stage_run_tests(tests);
}
