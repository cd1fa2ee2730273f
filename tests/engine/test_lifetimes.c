// What a spawn, a kill and a query leave behind.

#include "tests/support/stage.h"

static void a_repeated_spawn_never_plays_one_file_twice_running(void **state)
{
    (void)state;
    stage_open(MONO "[sound step]\nfile = hum.wav\nfile = tone.wav\n");
    bool was_hum = false;
    for (int i = 0; i < 12; i++) {
        stage_send(i * 1.5, "/emitter/e/spawn step");
        stage_send(i * 1.5 + 0.1, "/emitter/e/spawn step"); // an update, which draws no file
        bool is_hum = stage_amplitude(0, 100, i * 1.5 + 0.3, i * 1.5 + 0.6) > 0.25;
        assert_true(i == 0 || is_hum != was_hum);
        was_hum = is_hum;
    }
}

static void a_value_set_after_a_kill_is_read_back(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/e/spawn flat loop 1 | /emitter/e/gain 0 100");
    stage_send(0.1, "/emitter/e/kill");
    stage_send(0.2, "/emitter/e/gain 0.25");
    assert_near(stage_ask(0.3, "/emitter/e/gain"), 0.25, 1e-7);
}

static void another_sound_on_a_playing_id_ends_the_first(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/server/subscribe /event/ended | /emitter/e/spawn hum gain 0.25");
    stage_send(0.2, "/emitter/e/spawn tone");
    assert_db_near(stage_amplitude(0, 1000, 0.3, 1.1), 0.5, 0.01);
    assert_contains(stage_replies(), "/event/ended e replaced");
    stage_peak(0, 1.1, 1.5);
    assert_contains(stage_replies(), "/event/ended e finished");
}

static void a_query_creates_nothing(void **state)
{
    (void)state;
    stage_open(MONO "[param real]\n[tag real]\n");
    assert_near(stage_ask(0, "/param/wether"), 0, 0);
    assert_near(stage_ask(0, "/tag/musik/db"), 0, 0);
    stage_send(0.1, "/param/*/default | /tag/*/gain");
    const char *replies = stage_replies();
    assert_contains(replies, "/param/real/");
    assert_contains(replies, "/tag/real/");
    assert_null(strstr(replies, "wether"));
    assert_null(strstr(replies, "musik"));
}

static void a_wide_query_answers_for_everything_once(void **state)
{
    (void)state;
    enum { CROWD = 3000 };
    stage_open(MONO);
    for (int i = 0; i < CROWD; i++)
        stage_send(0, "/emitter/%d/spawn ramp 500 0 0 loop 1 rolloff linear", i);
    stage_send(0.1, "/emitter/*/time | /server/confirm done");
    stage_peak(0, 0.1, 0.2);
    g_auto(GStrv) replies = g_strsplit(stage_replies(), "\n", -1);
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < CROWD; i++)
        assert_true(replies[i] && g_hash_table_add(distinct, replies[i]));
    assert_contains(replies[CROWD], "/server/confirm done");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeated_spawn_never_plays_one_file_twice_running),
        cmocka_unit_test(a_value_set_after_a_kill_is_read_back),
        cmocka_unit_test(another_sound_on_a_playing_id_ends_the_first),
        cmocka_unit_test(a_query_creates_nothing),
        cmocka_unit_test(a_wide_query_answers_for_everything_once),
    };
    return stage_run_tests(tests);
}
