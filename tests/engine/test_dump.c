// A dump, applied to the freshly loaded scene, restores the state.

#include <string.h>

#include "protocol/osc/message.h"
#include "tests/support/drawing.h"
#include "tests/support/stage.h"

static void dump_and_restore(const char *scene, double seconds)
{
    g_auto(GStrv) dump = stage_dump(seconds);
    stage_restore(scene, dump);
}

static void an_untouched_scene_needs_only_its_places(void **state)
{
    (void)state;
    stage_open(MONO "[emitter a]\nsound = flat\nloop = yes\n[tag quiet]\ngain = 0.5\n");
    g_auto(GStrv) dump = stage_dump(2.25);
    g_autofree char *text = g_strjoinv("\n", dump);
    assert_string_equal(
        text, "# earfield score 1\n0 /clock/seek 2 1.5\n0 /emitter/a/resume 0.25 2.25\n# end");
}

static void every_kind_keeps_its_settings(void **state)
{
    (void)state;
    static const char scene[] =
        "[scatter birds]\nsound = blip\n[reverb hall]\n[ambience air]\nsound = flat\n";
    static const char *const settings[] = {
        "/world/speed_of_sound 100",
        "/listener/forward 1 0 0",
        "/listener/up 0 0 1",
        "/sound/hum/rolloff linear",
        "/scatter/birds/interval 20 30",
        "/reverb/hall/box 1 2 3 4 5 6 7",
        "/ambience/air/group outside",
        "/bus/world/lowpass 500",
        "/param/p/address /sensor/1",
        "/clock/beats_per_bar 7",
        "/tracer/min_hit_distance 2",
        "/emitter/x/cone 10 20 0.5",
        "/emitter/x/tags a b",
        "/emitter/x/position 0.125 0 -4",
    };
    stage_open(scene);
    stage_send(0, "/emitter/x/spawn tone loop 1");
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        stage_send(0, "%s", settings[i]);
    dump_and_restore(scene, 0.1);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_auto(GStrv) parts = g_strsplit(settings[i], " ", 2);
        assert_string_equal(stage_ask_text(0, parts[0]), parts[1]);
    }
}

static void an_emitter_that_has_ended_can_be_played_again(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/shot/spawn blip gain 0.25");
    dump_and_restore(MONO, 1);
    assert_true(stage_peak(0, 0, 0.2) == 0);
    stage_send(0.5, "/emitter/shot/play");
    assert_near(stage_gain(0.55), 0.25, 1e-5);
}

static void an_emitter_that_is_leaving_the_scene_does_not_come_back(void **state)
{
    (void)state;
    stage_open(MONO "[emitter far]\nsound = flat\nloop = yes\nposition = 100 0 0\n");
    stage_write_scene(MONO);
    stage_send(0.5, "/server/reload");
    dump_and_restore(MONO, 0.55);
    assert_true(stage_peak(0, 0, 0.2) == 0);
}

static void a_fade_that_a_release_will_cut_short_keeps_its_place(void **state)
{
    (void)state;
    static const char scene[] = MONO "[curve die]\ninput = release_time\npoints = 0 0, 2 -40\n"
                                     "[emitter e0]\nsound = ramp\nloop = yes\ncurves = die\n";
    stage_open(scene);
    stage_send(4, "/emitter/e0/stop 4");
    stage_send(4.5, "/emitter/e0/stop");
    g_auto(GStrv) dump = stage_dump(5);
    double level = stage_ask(5.5, "/emitter/e0/level");
    stage_restore(scene, dump);
    assert_db_near(stage_ask(0.5, "/emitter/e0/level"), level, 0.01);
}

static void what_is_scheduled_keeps_its_cue(void **state)
{
    (void)state;
    static const char scene[] = "[cue c]\ndo = /at 2 /param/p 1\n";
    stage_open(scene);
    stage_send(0, "/cue/c | /at 2 /param/q 1");
    dump_and_restore(scene, 1);
    stage_send(0.5, "/cue/c/stop");
    assert_near(stage_ask(1.5, "/param/p"), 0, 0);
    assert_near(stage_ask(1.5, "/param/q"), 1, 0);
}

static void a_sensor_s_timetagged_message_is_kept(void **state)
{
    (void)state;
    static const char scene[] = "[param p]\naddress = /sensor/x\n";
    stage_open(scene);
    const Message bundle[] = {MESSAGE("/sensor/x", FLOAT_ATOM(0.5)), {.address = "/sensor/other"}};
    control_submit(stage_control(), bundle, 2, 2 * STAGE_RATE, &(Peer){.type = PEER_SCORE});
    dump_and_restore(scene, 1);
    assert_near(stage_ask(0.9, "/param/p"), 0, 0);
    assert_near(stage_ask(1.1, "/param/p"), 0.5, 0);
}

static void scatters_keep_their_time_their_gate_and_their_stop(void **state)
{
    (void)state;
    static const char scene[] =
        MONO "[ambience gate]\nsound = flat\ngain = 0\nweight = 0.25\n"
             "[scatter drips]\nsound = flat\ninterval = 2 2\nrolloff = none\nambience = gate\n"
             "[scatter birds]\nsound = flat\ninterval = 0.1 0.1\n";
    stage_open(scene);
    stage_send(0, "/scatter/birds/stop");
    dump_and_restore(scene, 2.5);
    assert_near(stage_gain(0.1), sqrt(0.25), 1e-4);
    stage_send(0.2, "/scatter/drips/kill | /scatter/drips/due 1.3");
    assert_true(stage_peak(0, 0.25, 0.5) == 0);
    dump_and_restore(scene, 1);
    assert_true(stage_peak(0, 0, 0.49) == 0);
    assert_near(stage_gain(0.6), sqrt(0.25), 1e-4);
}

static void a_nameless_loop_keeps_its_glide(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/play flat loop 1 | /sound/flat/gain 0 4 linear");
    dump_and_restore(MONO, 1);
    assert_near(stage_gain(1), 0.5, 5e-3);
}

static void a_crowd_is_dumped_whole_before_the_sync(void **state)
{
    (void)state;
    enum { CROWD = 2500 };
    stage_open(MONO);
    for (int i = 0; i < CROWD; i++)
        stage_send(0, "/emitter/%d/spawn ramp 500 0 0 loop 1 rolloff linear", i);
    dump_and_restore(MONO, 0.25);
    assert_int_equal((int)stage_ask(0, "/status/emitters"), CROWD);
    assert_near(stage_ask(0, "/emitter/2499/time"), 0.25, 1e-6);
}

static void a_bad_glide_is_refused(void **state)
{
    (void)state;
    stage_open(MONO);
    assert_contains(stage_refuse(0, "/tag/t/underway gain 1"), "KEY FROM SECONDS ELAPSED");
    assert_contains(stage_refuse(0, "/tag/t/underway pause 1 2 1"), "does not glide");
    assert_contains(stage_refuse(0, "/bus/world/underway gain 1 2 -1"), "from 0 up");
    assert_contains(stage_refuse(0, "/bus/world/underway gian 1 2 1"), "gain");
}

static void every_glide_of_the_schema_is_kept(void **state)
{
    (void)state;
    static const char scene[] = "[sound x]\nfile = hum.wav\nloop = yes\n[emitter x]\nsound = "
                                "x\nposition = 0 0 1\n[ambience x]\nsound = x\n"
                                "[scatter x]\nsound = blip\n[bus x]\n[reverb x]\n[effect x]\ntype "
                                "= delay\n[geometry x]\nfile = wall.obj\n";
    stage_open(scene);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        for (KeyId key = 0; key < KEY_COUNT; key++) {
            if (!can_be_drawn(kind, key) || KEYS[key].access == ACCESS_VERB ||
                KEYS[key].timing == TIMING_NONE || KEYS[key].is_stem)
                continue;
            g_autoptr(GString) text = g_string_new(NULL);
            schema_append_address(text, kind, kind_is_named(kind) ? "*" : NULL, key);
            for (int i = 0; i < (KEYS[key].fewest > 1 ? 3 : 1); i++)
                g_string_append_printf(text, " %g", MAX(0.5, 2 * KEYS[key].min));
            stage_send(0.1, "%s 2", text->str);
        }
    }
    g_auto(GStrv) dump = stage_dump(1);
    stage_restore(scene, dump);
    g_auto(GStrv) again = stage_dump(0);
    int glides = 0;
    for (char **line = dump; *line; line++) {
        if (strstr(*line, "/underway ") && ++glides &&
            !g_strv_contains((const char *const *)again, *line))
            fail_msg("lost: %s", *line);
    }
    assert_true(glides > 40);
}

static void a_part_of_the_greatest_age_reads_back(void **state)
{
    (void)state;
    enum { BEGAN = 11 }; // words after `part`
    static const char scene[] = MONO "[sound both]\nsounds = flat ramp\nloop = yes\n"
                                     "[emitter a]\nsound = both\n";
    stage_open(scene);
    g_auto(GStrv) dump = stage_dump(0.25);
    int aged = 0;
    for (char **line = dump; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", -1);
        for (char **word = words; *word; word++)
            if (g_str_equal(*word, "part") && ++aged) {
                g_free(word[BEGAN]);
                word[BEGAN] = g_strdup("-10000000000");
            }
        g_free(*line);
        *line = g_strjoinv(" ", words);
    }
    assert_true(aged > 0);
    stage_restore(scene, dump);
    g_auto(GStrv) later = stage_dump(0.25);
    g_autofree char *text = g_strjoinv("\n", later);
    assert_contains(text, " -10000000000 ");
    stage_restore(scene, later);
    assert_true(stage_peak(0, 0, 0.2) > 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_untouched_scene_needs_only_its_places),
        cmocka_unit_test(every_kind_keeps_its_settings),
        cmocka_unit_test(an_emitter_that_has_ended_can_be_played_again),
        cmocka_unit_test(an_emitter_that_is_leaving_the_scene_does_not_come_back),
        cmocka_unit_test(a_fade_that_a_release_will_cut_short_keeps_its_place),
        cmocka_unit_test(what_is_scheduled_keeps_its_cue),
        cmocka_unit_test(a_sensor_s_timetagged_message_is_kept),
        cmocka_unit_test(scatters_keep_their_time_their_gate_and_their_stop),
        cmocka_unit_test(a_nameless_loop_keeps_its_glide),
        cmocka_unit_test(a_crowd_is_dumped_whole_before_the_sync),
        cmocka_unit_test(every_glide_of_the_schema_is_kept),
        cmocka_unit_test(a_bad_glide_is_refused),
        cmocka_unit_test(a_part_of_the_greatest_age_reads_back),
    };
    return stage_run_tests(tests);
}
