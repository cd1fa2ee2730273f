// LV2 plug-ins in a render: Debian's, and the probe beside this file.

#include "daemon/dsp/lv2/plugin.h"
#include "tests/support/stage.h"

#define AMP "type = lv2\nuri = http://lv2plug.in/plugins/eg-amp\n"
#define PROBE "type = lv2\nuri = urn:earfield:probe\n"
// It delays by its port `delay`, in frames, and reports that.
#define LATE "type = lv2\nuri = http://gareus.org/oss/lv2/nodelay\n"

static void a_mono_plug_in_serves_every_layout_and_its_ports_are_keys(void **state)
{
    (void)state;
    for (int i = 0; i < STAGE_RIGS; i++) {
        g_autofree char *rig = stage_rig(i);
        g_autofree char *scene = g_strconcat(rig, "[effect a]\n" AMP "port/gain = -20\n", NULL);
        stage_open(scene);
        stage_send(0, "/play tone 1 0.5 0.5 gain 0.1");
        int last = stage_channels() - 1;
        g_autofree float *expected = stage_copy(last, 0, 0.2);
        stage_open(scene);
        stage_send(0, "/bus/world/effects a | /play tone 1 0.5 0.5");
        assert_below(stage_difference_db(expected, last, 0, 0.2), -130);
    }
    const char *scene = MONO "[effect a]\n" AMP "[bus master]\neffects = a\n";
    stage_open(scene);
    stage_send(0, "/play flat loop 1 | /effect/a/port/gain -12 1");
    assert_near(stage_ask(0.5, "/effect/a/port/gain"), -6, 1e-4);
    g_auto(GStrv) dump = stage_dump(0.5);
    stage_restore(scene, dump);
    assert_near(decibels(stage_gain(0.25)), -9, 0.02);
    stage_send(1, "/effect/a/port/gain 1000 | /emitter/*/kill");
    assert_near(stage_ask(1, "/effect/a/port/gain"), 24, 0);
    assert_contains(stage_refuse(1, "/effect/a/port/gian 0"), "did you mean \"gain\"");
    assert_contains(stage_refuse(1, "/effect/a/port/GAIN 0"), "unknown port");
}

static void a_stereo_equaliser_has_its_gain(void **state)
{
    (void)state;
    stage_open(
        "[effect eq]\ntype = lv2\nuri = http://gareus.org/oss/lv2/fil4#stereo\n"
        "port/freq2 = 1000\nport/gain2 = -9\nport/q2 = 0.0625\n[bus master]\neffects = eq\n");
    stage_send(0, "/play pair loop 1");
    assert_near(decibels(stage_amplitude(0, 1000, 1, 1.5) / 0.5), -9, 0.2);
    assert_near(decibels(stage_amplitude(1, 2000, 1, 1.5) / 0.5), 0, 0.2);
}

// Each way adds its part of one noise, so any that is out of step leaves a difference.
static void latency_is_made_up_for_on_every_way(void **state)
{
    (void)state;
    stage_open("");
    stage_send(0.01, "/play noise1 gain 0.5");
    g_autofree float *expected = stage_copy(0, 0, 1);
    const int periods[] = {256, 37};
    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
        stage_open_with(
            "[effect a]\n" LATE "port/delay = 1001\nmix = 0.5\n"
            "[effect b]\n" LATE "port/delay = 77\n[effect c]\n" LATE "port/delay = 300\nmix = 0\n"
            "[bus slow]\neffects = a\nsend/aux = 1\n[bus aux]\neffects = b c\n[bus plain]\n"
            "[speaker right]\neffects = b\n",
            (StageOptions){.period = periods[i]});
        stage_send(0.01,
                   "/play noise1 gain 0.1 bus slow | /play noise1 gain 0.1 bus plain send/aux 1 | "
                   "/play noise1 gain 0.1");
        for (int channel = 0; channel < 2; channel++)
            assert_below(stage_difference_db(expected, channel, 0, 1), -130);
    }
}

static void every_output_and_stem_is_in_step_whatever_its_latency(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0.01, "/play noise1 gain 0.5");
    g_autofree float *expected = stage_copy(0, 0, 1);
    stage_open(MONO
               "[effect a]\n" LATE "port/delay = 1001\n[effect b]\n" LATE "port/delay = 77\n"
               "[bus slow]\neffects = a\n[bus plain]\n[speaker centre]\neffects = b\n"
               "[output sooner]\nlayout = mono\n"
               "[output later]\nlayout = mono\n[speaker later.centre]\neffects = a\n"
               "[output both]\nlayout = mono\nbuses = slow plain\n"
               "[output half]\nlayout = mono\nbuses = plain\n[speaker half.centre]\ngain = 2\n");
    stage_send(0.01, "/play noise1 gain 0.25 bus slow | /play noise1 gain 0.25 bus plain");
    for (int channel = 0; channel < 5; channel++)
        assert_below(stage_difference_db(expected, channel, 0, 1), -130);

    stage_send(2.1, "/play hum loop 1 gain 0.25 bus plain");
    stage_send(2.3, "/output/half/buses master | /output/sooner/buses plain");
    stage_send(2.5, "/bus/slow/effects \"\"");
    for (int channel = 0; channel < 5; channel++)
        assert_below(stage_click_db(channel, 2.2, 2.7), NO_CLICK);
}

static void a_change_of_latency_does_not_click(void **state)
{
    (void)state;
    stage_open(MONO "[effect a]\n" LATE "port/delay = 1001\n[bus slow]\n");
    stage_send(0, "/play hum loop 1 gain 0.5 bus slow | /play hum loop 1 gain 0.5");
    stage_send(0.2, "/bus/slow/effects a");
    assert_db_near(stage_amplitude(0, 100, 0.3, 0.4), 0.5, 0.01);
    stage_send(0.5, "/bus/slow/effects \"\"");
    assert_db_near(stage_amplitude(0, 100, 0.6, 0.7), 0.5, 0.01);
    assert_below(stage_click_db(0, 0.01, 0.7), NO_CLICK);
}

static void a_render_stays_in_time_as_its_latency_changes(void **state)
{
    (void)state;
#define TWO MONO "[output other]\nlayout = mono\n"
    stage_open(TWO);
    stage_send(0.01, "/play noise1 gain 0.5");
    g_autofree float *expected = stage_copy(0, 0, 2);
    stage_open(TWO "[effect a]\n" LATE "port/delay = 4801\n[effect b]\n" LATE "port/delay = 77\n");
    stage_send(0.01, "/play noise1 gain 0.5");
    stage_send(0.2, "/bus/master/effects a");
    stage_send(0.6, "/speaker/other.centre/effects b");
    stage_send(1, "/bus/master/effects b");
    stage_send(1.5, "/bus/master/effects \"\" | /speaker/*/effects \"\"");
    const double steady[][2] = {{0, 0.09}, {0.25, 0.48}, {0.65, 0.88}, {1.15, 1.48}, {1.55, 2}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(steady); i++) {
        const double *span = steady[i / 2];
        assert_below(stage_difference_db(expected + lround(span[0] * STAGE_RATE), (int)(i % 2),
                                         span[0], span[1]),
                     -130);
    }
}

#define PLATE \
    "type = lv2\nuri = http://plugin.org.uk/swh-plugins/plate\nport/time = 8\nport/wet = 1\n"

static void a_panic_ends_every_tail_and_the_plug_ins_play_on(void **state)
{
    (void)state;
    stage_open(MONO "[effect p]\n" PLATE "[effect q]\n" PLATE
                    "[bus a]\neffects = p q\n[bus held]\neffects = p\n"
                    "[speaker centre]\neffects = p\n");
    for (int round = 0; round < 2; round++) {
        stage_send(round, "/play blip gain 0.01 bus a | /play blip gain 0.01 bus held");
        stage_send(round + 0.3, "/bus/held/pause 1");
        assert_between(stage_peak(0, round + 0.35, round + 0.4), 1e-4, 1);
        stage_send(round + 0.45, "/play hum gain 0.01 bus a");
        stage_send(round + 0.5, "/server/panic");
        stage_send(round + 0.7, "/bus/held/pause 0");
        assert_near(stage_peak(0, round + 0.53, round + 0.95), 0, 1e-9);
    }
}

// The plug-in's delay outlasts the takeover, so any step in its input is heard.
static void the_tails_that_a_new_engine_takes_put_no_click_in_a_plug_in(void **state)
{
    (void)state;
    const char *const tails[] = {
        "reverb = 1\n[reverb r]\n",
        "[bus world]\neffects = e\n[effect e]\ntype = delay\ntime = 0.033\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tails); i++) {
        g_autofree char *first = g_strconcat(
            MONO
            "[effect a]\n" LATE "port/delay = 12000\nport/report_latency = 0\n"
            "[bus master]\neffects = a\n[curve rise]\ninput = attack_time\npoints = 0 -96, 0.2 0\n"
            "[emitter hum]\nsound = hum\nloop = yes\ngain = 0.1\nbus = world\ncurves = rise\n",
            tails[i], NULL);
        g_autofree char *second = g_strconcat(first, "[server]\nvoices = 9\n", NULL);
        stage_open(first);
        stage_write_scene(second);
        stage_send(0.8, "/server/reload");
        assert_below(stage_click_db(0, 0.7, 1.6), NO_CLICK);
        assert_between(stage_rms(0, 1.4, 1.6), 0.005, 1);
    }
}

static void a_new_engine_waits_for_the_sound_to_pass_its_plug_ins(void **state)
{
    (void)state;
#define SLOW                 \
    MONO "[effect a]\n" LATE \
         "port/delay = 4801\n[bus master]\neffects = a\n[emitter e]\nsound = noise1\ngain = 0.5\n"
    stage_open(SLOW);
    g_autofree float *expected = stage_copy(0, 0, 1.2);
    stage_open(SLOW);
    stage_write_scene(SLOW "[server]\nvoices = 9\n");
    stage_send(0.4, "/server/reload");
    assert_below(stage_difference_db(expected, 0, 0, 1.2), -110);
}

static void a_bypassed_plug_in_keeps_no_tail_for_later(void **state)
{
    (void)state;
    stage_open(MONO "[effect p]\n" PLATE "[bus master]\neffects = p\n");
    stage_send(0, "/effect/p/port/time 0.5 | /play tone gain 0.1");
    stage_send(0.5, "/effect/p/mix 0");
    stage_send(6, "/effect/p/mix 1 | /play flat gain 0.0001");
    assert_below(stage_peak(0, 6, 6.5), 1e-3);
}

static void a_preset_s_numbers_may_be_of_any_type(void **state)
{
    (void)state;
    stage_open(MONO "[effect a]\n" PROBE "preset = exponent\n[effect b]\n" PROBE
                    "preset = whole\n");
    assert_near(stage_ask(0, "/effect/a/port/Gain"), 0.025, 1e-6);
    assert_near(stage_ask(0, "/effect/b/port/Gain"), 1, 0);
}

static void a_latency_port_is_known_by_its_designation_too(void **state)
{
    (void)state;
    g_autoptr(Plugin) probe = plugin_find("urn:earfield:probe", NULL, NULL);
    assert_int_equal(probe->latency_port, 4);
}

static void a_worker_works_and_what_is_not_a_number_goes_no_further(void **state)
{
    (void)state;
    stage_open(MONO "[sound flat]\nloop = yes\n[effect p]\n" PROBE "[bus b]\neffects = p\n");
    stage_send(0, "/play flat bus b | /play flat gain 0.125");
    assert_near(stage_gain(0.1), 0.625, 1e-6);
    stage_send(0.2, "/effect/p/port/Gain 0.25");
    assert_near(stage_gain(0.3), 0.375, 1e-6);
    stage_send(0.4, "/effect/p/port/broken 1");
    assert_near(stage_gain(0.5), 0.125, 1e-6);
    stage_send(0.6, "/effect/p/port/broken 0");
    assert_near(stage_gain(0.7), 0.375, 1e-6);
    assert_near(stage_ask(3, "/bus/b/level"), decibels(0.125), 0.01);
}

static void a_plug_in_that_cannot_serve_is_refused_with_its_place(void **state)
{
    (void)state;
    const char *const edits[][2] = {
        {"[effect e]\ntype = lv2\nuri = http://lv2plug.in/plugins/eg-amq\n",
         ":3: uri: unknown LV2"},
        {"[effect e]\ntype = lv2\nuri = http://lv2plug.in/plugins/eg-metro\n", "is not an effect"},
        {"[effect e]\n" AMP "port/volume = 1\n", ":4: port/volume: unknown port"},
        {"[effect e]\n" AMP "port/gain = 25\n", ":4: port/gain: 25 is outside the range -90 to 24"},
        {"[effect e]\n" AMP "preset = loud\n", "unknown preset \"loud\""},
        {"[effect e]\n" LATE "port/delay = 100000\n", "must be under 1 s"},
    };
    stage_open(MONO);
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        stage_write_scene(edits[i][0]);
        assert_contains(stage_refuse(0, "/server/reload"), edits[i][1]);
    }
}

int main(int argc, char **argv)
{
    (void)argc;
    g_autofree char *folder = g_path_get_dirname(argv[0]);
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autofree char *path = g_strconcat(whole, "/lv2:/usr/lib/lv2", NULL);
    g_setenv("LV2_PATH", path, TRUE);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mono_plug_in_serves_every_layout_and_its_ports_are_keys),
        cmocka_unit_test(a_stereo_equaliser_has_its_gain),
        cmocka_unit_test(latency_is_made_up_for_on_every_way),
        cmocka_unit_test(every_output_and_stem_is_in_step_whatever_its_latency),
        cmocka_unit_test(a_change_of_latency_does_not_click),
        cmocka_unit_test(a_render_stays_in_time_as_its_latency_changes),
        cmocka_unit_test(a_panic_ends_every_tail_and_the_plug_ins_play_on),
        cmocka_unit_test(the_tails_that_a_new_engine_takes_put_no_click_in_a_plug_in),
        cmocka_unit_test(a_new_engine_waits_for_the_sound_to_pass_its_plug_ins),
        cmocka_unit_test(a_bypassed_plug_in_keeps_no_tail_for_later),
        cmocka_unit_test(a_preset_s_numbers_may_be_of_any_type),
        cmocka_unit_test(a_latency_port_is_known_by_its_designation_too),
        cmocka_unit_test(a_worker_works_and_what_is_not_a_number_goes_no_further),
        cmocka_unit_test(a_plug_in_that_cannot_serve_is_refused_with_its_place),
    };
    return stage_run_tests(tests);
}
