// Queries, wildcards, refusals and subscriptions.

#include "protocol/schema/request.h"
#include "tests/support/stage.h"

static void every_property_of_an_emitter_reads_back(void **state)
{
    (void)state;
    const char *const values[][2] = {
        {"position", "1 2 3"},
        {"forward", "0 1 0"},
        {"gain", "0.25"},
        {"db", "-20"},
        {"pitch", "-3.5"},
        {"loop", "1"},
        {"offset", "random"},
        {"random_db", "-3 0"},
        {"random_pitch", "-1 1"},
        {"random_offset", "0 2"},
        {"tags", "a b"},
        {"bus", "master"},
        {"curves", "c"},
        {"rolloff", "linear"},
        {"min_distance", "2"},
        {"max_distance", "20"},
        {"attenuation", "3"},
        {"exponent", "2"},
        {"relative", "1"},
        {"size", "4"},
        {"cone", "10 20 0.5"},
        {"doppler", "1"},
        {"lowpass", "440"},
        {"occlusion", "0.5"},
        {"reverb", "0.125"},
        {"speakers", "left"},
        {"ambix", "no"},
        {"voice_priority", "7"},
        {"max_instances", "3"},
        {"on_return", "restart"},
        {"stream", "yes"},
        {"pause", "1"},
        {"sound", "hum"},
        {"scatter", "s"},
        {"highpass", "220"},
        {"send/world", "0.5"},
        {"param/p", "3"},
        {"outputs", "main"},
        {"channels", "- left"},
        {"polar", "30 10 2"},
        {"path", "p"},
        {"speed", "-2"},
        {"path_offset", "3"},
        {"steer", "1"},
        {"along", "p"},
        {"sphere", "1 2 3 4"},
        {"box", "1 2 3 4 5 6"},
        {"polygon", "0 0 1 0 1 1"},
        {"height", "1 2"},
        {"spread", "0.5"},
        {"label", "kick"},
        {"room", "0.5"},
        {"mute", "1"},
        {"repeat", "1 2"},
        {"adm_aed", "30 10 1"},
        {"adm_xyz", "1 0 -1"},
        {"adm_dref", "0.5"},
        {"adm_dmax", "8"},
    };
    stage_open("[curve c]\ninput = p\npoints = 0 0\n[emitter a]\nsound = flat\n"
               "[scatter s]\nsound = blip\n[path p]\npoints = 0 0 0, 1 1 1\n");
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        g_autofree char *address = g_strconcat("/emitter/a/", values[i][0], NULL);
        stage_send(0, "%s %s", address, values[i][1]);
        assert_string_equal(stage_ask_text(0, address), values[i][1]);
    }
    stage_replies();
    stage_send(0, "/emitter/a/s*");
    const char *replies = stage_replies();
    assert_contains(replies, "/emitter/a/sound");
    assert_null(strstr(replies, "/emitter/a/scatter"));
    size_t settable = 0;
    for (KeyId key = 0; key < KEY_COUNT; key++)
        settable += key_belongs(key, KIND_EMITTER) && KEYS[key].access <= ACCESS_LIVE;
    assert_int_equal(settable, G_N_ELEMENTS(values));
}

static void defaults_read_back_in_the_world_s_units(void **state)
{
    (void)state;
    stage_open("[world]\naxes = unreal\n[emitter a]\nsound = hum\n[emitter b]\nsound = "
               "hum\nrolloff = linear\n"
               "position = 1 2\n[ambience c]\nsound = hum\n");
    assert_string_equal(stage_ask_text(0, "/listener/pose"), "0 0 0 1 0 0 0 0 1");
    assert_string_equal(stage_ask_text(0, "/emitter/a/position"), "");
    assert_string_equal(stage_ask_text(0, "/emitter/a/bus"), "master");
    assert_string_equal(stage_ask_text(0, "/emitter/b/bus"), "world");
    assert_near(stage_ask(0, "/emitter/a/min_distance"), 100, 0);
    assert_near(stage_ask(0, "/emitter/b/min_distance"), 1500, 0);
    assert_near(stage_ask(0, "/emitter/b/max_distance"), 6000, 0);
    assert_near(stage_ask(0, "/ambience/c/attenuation_distance"), 100, 0);
}

static void wildcards_address_what_is_playing(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(
        0, "/emitter/torch1/spawn flat | /emitter/Torch2/spawn flat | /emitter/door/spawn flat");
    stage_send(0, "/emitter/torch3/spawn flat | /emitter/torch3/kill");
    stage_send(0, "/emitter/torch*/gain 0.125 | /emitter/nothing*/stop");
    stage_send(0, "/emitter/{door,TORCH1,torch2}/gain");
    assert_string_equal(stage_replies(), "0 /emitter/torch1/gain 0.125\n"
                                         "0 /emitter/Torch2/gain 0.125\n0 /emitter/door/gain 1\n");
    stage_send(0, "/status/v*");
    assert_string_equal(stage_replies(), "0 /status/voices 3\n0 /status/virtual 0\n");
    stage_send(0, "/play hum 4 0 0 | /emitter/torch1/kill | /status/loudest");
    assert_string_equal(stage_replies(), "0 /status/loudest 1 1 door flat\n"
                                         "0 /status/loudest 2 0.25 \"\" hum 4 0 0\n"
                                         "0 /status/loudest 3 0.125 Torch2 flat\n");
    assert_near(stage_gain(0), 1.125, 0);
}

static void a_refusal_names_the_cause_and_changes_nothing(void **state)
{
    (void)state;
    const char *const mistakes[][2] = {
        {"/play flta", "did you mean \"flat\""},
        {"/play flat.wav", "did you mean \"flat\""},
        {"/emiter/music/stop", "did you mean \"emitter\""},
        {"/emitter/musci/stop", "did you mean \"music\""},
        {"/emitter/music/gian 1", "did you mean \"gain\""},
        {"/emitter/music/gain nan", "NaN"},
        {"/emitter/music/position 1 inf 0", "NaN"},
        {"/emitter/music/gain 0,5", "decimal with a point"},
        {"/emitter/music/level 1", "read-only"},
        {"/emitter/music/bus wrold", "did you mean \"world\""},
        {"/emitter/music/spawn hum curves nope", "unknown curve"},
        {"/sound/flat/file /etc/passwd", "scene only"},
        {"/output/ceiling 0", "scene only"},
        {"/listener/forward 0 0 0", "not a direction"},
        {"/tag/a/fade 0 1 cosine", "power, linear, db, lerp"},
        {"/play broken", "broken.wav"},
    };
    assert_true(g_file_set_contents(soundfile_path("broken.wav"), "RIFF, and no more", -1, NULL));
    stage_open(MONO "[emitter music]\nsound = flat\n");
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        assert_contains(stage_refuse(0.1, "/bus/master/gain 0 | /play flat | %s", mistakes[i][0]),
                        mistakes[i][1]);
    assert_near(stage_ask(0.2, "/status/errors"), G_N_ELEMENTS(mistakes), 0);
    assert_near(stage_rms(0, 0, 0.9), 0.5, 1e-9);
}

static void a_number_out_of_range_is_clamped(void **state)
{
    (void)state;
    stage_open(MONO "[ambience a]\nsound = hum\n");
    stage_send(0, "/ambience/a/weight 1.02 | /ambience/a/pitch -99 | /ambience/a/db -120");
    assert_near(stage_ask(0, "/ambience/a/weight"), 1, 0);
    assert_near(stage_ask(0, "/ambience/a/pitch"), -48, 0);
    assert_near(stage_ask(0, "/ambience/a/gain"), 0, 0);
    assert_near(stage_ask(0, "/ambience/a/db"), -96, 0);
}

static void explain_gives_each_factor_and_the_one_that_silences(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/a/spawn flat 10 0 0 tags music gain 0.1 loop 1");
    assert_string_equal(stage_ask_text(0, "/emitter/a/explain"),
                        "audible gain -20 \"tag music\" 0 curves 0 distance -20 cone 0 occlusion 0 "
                        "ambience 0 stop 0 \"bus world\" 0 \"bus master\" 0 level -40");
    const char *const causes[][2] = {
        {"/emitter/a/max_distance 5", "silent: distance"},
        {"/emitter/a/max_distance 0 | /bus/world/mute 1", "silent: bus world"},
        {"/tag/music/gain 0", "silent: tag music"},
        {"/emitter/a/pause 1", "silent: paused"},
        {"/emitter/a/kill", "silent: stopped"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
        stage_send(1, "%s", causes[i][0]);
        assert_contains(stage_ask_text(1, "/emitter/a/explain"), causes[i][1]);
    }
}

static void a_subscription_brings_changes_and_readings_until_it_expires(void **state)
{
    (void)state;
    stage_open(MONO "[ambience rain]\nsound = hum\nweight_param = rain\n");
    stage_send(0, "/server/subscribe /param/* 2 | /server/subscribe /ambience/*/level 2");
    stage_send(0.95, "/param/rain 0.5 | /tag/t/gain 0");
    stage_send(3, "/param/rain 1");
    stage_rms(0, 0, 4);
    assert_string_equal(stage_replies(),
                        "0 /param/rain 0\n0 /ambience/rain/level 0\n0.95 /param/rain 0.5\n"
                        "1 /ambience/rain/level 0.5\n");
}

static void a_subscriber_hears_a_fader_and_a_button_in_its_own_spelling(void **state)
{
    (void)state;
    stage_open("[param rain]\n[param wind]\n[cue storm]\ndo = /tag/t/gain 0\n");
    stage_send(0, "/server/subscribe /param/rain | /server/subscribe /cue/storm");
    stage_send(0, "/server/subscribe /param/wind/value");
    stage_send(0.95, "/param/rain/value 0.5 | /param/wind 0.25 | /cue/storm/fire");
    stage_rms(0, 0, 2);
    assert_string_equal(strstr(stage_replies(), "0.95 "),
                        "0.95 /param/rain 0.5\n0.95 /param/wind/value 0.25\n0.95 /cue/storm\n");
}

static void a_subscriber_to_a_key_hears_of_every_way_to_change_it(void **state)
{
    (void)state;
    const char *const changes[][2] = {
        {"/tag/t/db -20", "0.1"},          {"/tag/*/gain 0.25", "0.25"},
        {"/tag/t/fade 0.75 0.01", "0.75"}, {"/tag/t/crossfade u 0.01", "0"},
        {"/server/reset", "0.5"},          {"/server/reload", "2"},
    };
    stage_open("[tag t]\ngain = 0.5\n");
    stage_write_scene("[tag t]\ngain = 2\n");
    stage_send(0, "/server/subscribe /tag/t/gain | /server/subscribe /event/reloaded");
    const char *replies = NULL;
    for (int i = 0; i < (int)G_N_ELEMENTS(changes); i++) {
        stage_send(i + 0.05, "%s", changes[i][0]);
        stage_rms(0, i, i + 0.5);
        g_autofree char *last = g_strdup_printf(" /tag/t/gain %s\n", changes[i][1]);
        replies = stage_replies();
        assert_true(g_str_has_suffix(replies, last));
    }
    assert_contains(replies, "5.05 /event/reloaded\n");
}

static void the_loudest_gives_a_relative_emitter_s_place_in_the_world(void **state)
{
    (void)state;
    stage_open(MONO "[listener]\nposition = 10 0 5\nforward = 1 0 0\n");
    stage_send(0, "/play hum 0 0 -4 relative 1");
    assert_string_equal(stage_ask_text(0, "/status/loudest"), "1 0.25 \"\" hum 14 0 5");
}

static void explain_tells_of_a_stream_whose_file_has_broken_off(void **state)
{
    (void)state;
    const char *path =
        soundfile_write("long.wav", (ToneFile){.frames = 8 * STAGE_RATE, .hertz = 100});
    stage_open(MONO "[emitter e]\nsound = long\nstream = yes\nloop = yes\n");
    assert_contains(stage_ask_text(0.1, "/emitter/e/explain"), "audible");
    soundfile_truncate(path, 0.5);
    assert_contains(stage_ask_text(5, "/emitter/e/explain"), "silent: its file was cut short");
    assert_contains(stage_ask_text(8.1, "/emitter/e/explain"), "audible");
}

static void a_subscriber_to_many_keys_hears_nothing_twice(void **state)
{
    (void)state;
    stage_open(MONO);
    for (int i = 0; i < 2000; i++)
        stage_send(0, "/param/p%d 1", i);
    stage_send(0, "/server/subscribe /param/* | /server/subscribe /tag/t/db");
    stage_send(0.05, "/tag/t/db -6");
    stage_replies();
    stage_rms(0, 0, 0.5);
    assert_string_equal(stage_replies(), "");
}

static void months_of_fresh_names_fill_no_table(void **state)
{
    (void)state;
    stage_open(MONO "[server]\nemitters = 64\n[tag kept]\n[ambience a]\nsound = flat\n");
    stage_send(0, "/tag/kept/gain 0.5 | /ambience/a/weight_param wet | /param/wet 0.25");
    stage_send(0, "/ambience/a/tags used | /tag/used/gain 0.5");
    for (int i = 0; i < 40000; i++)
        stage_send(i * 1e-4,
                   "/emitter/e%d/spawn flat tags t%d gain 0 | /tag/t%d/fade 0 9 | "
                   "/param/p%d 1 | /ambience/z%d/spawn hum group g%d | /ambience/z%d/kill | "
                   "/emitter/e%d/kill",
                   i, i, i, i, i, i, i, i);
    assert_near(stage_ask(4, "/tag/kept/gain"), 0.5, 0);
    assert_near(stage_gain(4.1), 0.5 * sqrt(0.25), 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_property_of_an_emitter_reads_back),
        cmocka_unit_test(defaults_read_back_in_the_world_s_units),
        cmocka_unit_test(wildcards_address_what_is_playing),
        cmocka_unit_test(a_refusal_names_the_cause_and_changes_nothing),
        cmocka_unit_test(a_number_out_of_range_is_clamped),
        cmocka_unit_test(explain_gives_each_factor_and_the_one_that_silences),
        cmocka_unit_test(a_subscription_brings_changes_and_readings_until_it_expires),
        cmocka_unit_test(a_subscriber_hears_a_fader_and_a_button_in_its_own_spelling),
        cmocka_unit_test(a_subscriber_to_a_key_hears_of_every_way_to_change_it),
        cmocka_unit_test(the_loudest_gives_a_relative_emitter_s_place_in_the_world),
        cmocka_unit_test(explain_tells_of_a_stream_whose_file_has_broken_off),
        cmocka_unit_test(a_subscriber_to_many_keys_hears_nothing_twice),
        cmocka_unit_test(months_of_fresh_names_fill_no_table),
    };
    return stage_run_tests(tests);
}
