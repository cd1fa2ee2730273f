// What only a scene of thousands of things shows.

#include "daemon/engine/engine.h"
#include "tests/support/stage.h"

enum { PERIOD = 256, CROWD = 13000 };

#define RAMP "[sound ramp]\nloop = yes\n"

// `first` and `last` have a crowd between them, which is out of earshot. For g_free().
static char *crowded(const char *first, const char *last)
{
    GString *scene = g_string_new(first);
    for (int i = 0; i < CROWD; i++)
        g_string_append_printf(
            scene, "[emitter e%d]\nsound = flat\nposition = 99 0 %d\nmax_distance = 5\n", i, i);
    return g_string_free(g_string_append(scene, last), FALSE);
}

// A render waits for the engine to take every command, so this plays periods as JACK would. The
// stem `a` is on the left and `z` on the right, and each period's end is kept.
enum { PERIODS = 40 };

static void reset_live(const char *a, const char *z, float left[PERIODS], float right[PERIODS])
{
    g_autofree char *first = g_strconcat(RAMP "[sound list]\nsounds = ramp\nloop = yes\n"
                                              "[emitter a]\nrolloff = none\n",
                                         a, NULL);
    g_autofree char *last = g_strconcat("[emitter z]\nrolloff = none\n", z, NULL);
    g_autofree char *scene = crowded(first, last);
    stage_open(scene);
    stage_send(0.1, "/server/panic");
    stage_ask(1, "/status/voices");
    assert_true(control_submit(stage_control(), &(Message){.address = "/server/reset"}, 1, 0,
                               &(Peer){.type = PEER_SCORE}));
    for (int period = 0; period < PERIODS; period++) {
        float audio[2][PERIOD];
        engine_render(control_engine(stage_control()), NULL, (float *[]){audio[0], audio[1]},
                      PERIOD);
        left[period] = audio[0][PERIOD - 1];
        right[period] = audio[1][PERIOD - 1];
    }
}

static int count_silent(const float ends[PERIODS])
{
    int count = 0;
    for (int period = 0; period < PERIODS; period++)
        count += ends[period] == 0;
    return count;
}

static void stems_far_apart_in_the_file_begin_on_one_frame_after_a_reset(void **state)
{
    (void)state;
    float left[PERIODS], right[PERIODS];
    reset_live("sound = ramp\nposition = -1 0 0\n", "sound = ramp\nposition = 1 0 0\n", left,
               right);
    assert_in_range(count_silent(left), 2, PERIODS / 2); // so it did take several, and then began
    for (int period = 0; period < PERIODS; period++)
        assert_near(left[period], right[period], 1e-7);
}

// One frame of the ramp is 2.6e-6.
static void one_beyond_the_crowd_is_heard_later_but_in_step(void **state)
{
    (void)state;
    const char *const forms[] = {"sound = ramp\n", "sound = ramp\npitch = 5\n", "sound = list\n",
                                 "sound = list\npitch = 5\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *a = g_strconcat(forms[i], "position = -1 0 0\n", NULL);
        g_autofree char *z = g_strconcat(forms[i], "position = 99999 0 0\n", NULL);
        float left[PERIODS], right[PERIODS];
        reset_live(a, z, left, right);
        assert_in_range(count_silent(right), count_silent(left) + 2, PERIODS - 10);
        assert_near(right[PERIODS - 1], left[PERIODS - 1], 1e-6);
    }
}

static void one_whose_end_has_passed_by_its_turn_is_not_heard(void **state)
{
    (void)state;
    float left[PERIODS], right[PERIODS];
    reset_live("sound = blip\noffset = 0.09\nposition = -1 0 0\n",
               "sound = blip\noffset = 0.09\nposition = 99999 0 0\n", left, right);
    assert_in_range(count_silent(left), 1, PERIODS - 1);
    assert_int_equal(count_silent(right), PERIODS);
}

static void waiting_for_a_crowd_changes_nothing_in_a_start(void **state)
{
    (void)state;
    const char *heard = MONO "[sound both]\nsounds = blip noise1\norder = together\n"
                             "[sound gun]\nsounds = blip\nrepeat = 0.15\n"
                             "[curve attack]\ninput = attack_time\npoints = 0 -20, 0.3 0\n"
                             "[emitter a]\nsound = noise2\npitch = 3\ncurves = attack\ndb = -12\n"
                             "[emitter b]\nsound = both\ndb = -12\n"
                             "[emitter c]\nsound = gun\ndb = -12\n"
                             "[emitter d]\nsound = flat\ndb = -12\n";
    g_autofree char *scene = crowded(heard, "");
    g_autofree float *alone = NULL;
    for (int i = 0; i < 2; i++) {
        stage_open(i ? scene : heard);
        stage_send(0.5, "/server/reset");
        alone = i ? alone : stage_copy(0, 0, 1);
    }
    assert_below(stage_difference_db(alone, 0, 0, 1), -200);
}

static void a_start_under_a_pause_stays_paused_when_the_crowd_begins(void **state)
{
    (void)state;
    stage_open(MONO "[bus held]\n");
    stage_send(0, "/bus/held/pause 1");
    g_autofree char *scene =
        crowded(MONO RAMP "[bus held]\n[emitter a]\nsound = ramp\nbus = held\n", "");
    stage_write_scene(scene);
    stage_send(0.1, "/server/reload");
    assert_string_equal(stage_ask_text(1, "/emitter/a/state"), "paused");
    stage_send(1, "/bus/held/pause 0");
    assert_near(stage_ask(1.5, "/emitter/a/time"), 0.5, 0.01);
}

// Enough of them come and go for the path's list of users to be tidied several times.
static void a_changed_path_moves_those_on_it_and_no_others(void **state)
{
    (void)state;
    stage_open("[sound flat]\nloop = yes\n[path x]\npoints = 0 0 0, 9 0 0\n"
               "[path y]\npoints = 0 1 0, 9 1 0\n"
               "[emitter own]\nsound = flat\npath = x\nspeed = 0\n");
    for (int i = 0; i < 100; i++) {
        stage_send(0, "/emitter/%d/spawn flat path x speed 0", i);
        if (i % 2)
            stage_send(0, "/emitter/%d/path y", i);
    }
    stage_send(0, "/emitter/own/path y");
    stage_send(0.1, "/path/x/points 3 0 0 9 0 0");
    for (int i = 0; i < 100; i++) {
        g_autofree char *address = g_strdup_printf("/emitter/%d/position", i);
        assert_string_equal(stage_ask_text(0.1, address), i % 2 ? "0 1 0" : "3 0 0");
    }
    stage_send(0.2, "/server/revert /emitter/own/path");
    stage_send(0.3, "/path/x/points 5 0 0 9 0 0");
    assert_string_equal(stage_ask_text(0.3, "/emitter/own/position"), "5 0 0");
}

static void a_new_range_holds_a_value_that_an_emitter_has_from_its_sound(void **state)
{
    (void)state;
    stage_open(MONO "[param x]\n[curve c]\ninput = x\npoints = 0 0, 40 -40\n"
                    "[sound flat]\nloop = yes\ncurves = c\nparam/x = 20\n"
                    "[emitter a]\nsound = flat\n");
    stage_send(0.2, "/param/x/range 0 6");
    assert_db_near(stage_gain(0.1), 0.1, 0.01);
    assert_db_near(stage_gain(0.4), pow(10, -6 / 20.0), 0.01);
}

// The upbeat of `flat` grows, so the list that holds it, two levels up, must start it earlier.
static void a_change_to_a_part_reaches_the_sounds_that_hold_it(void **state)
{
    (void)state;
    const char *lists = "[sound inner]\nsounds = flat\n[sound outer]\nsounds = inner\nloop = yes\n"
                        "[emitter a]\nsound = outer\ndb = -12\n";
    g_autofree char *written = g_strconcat(MONO "[sound flat]\nentry = 0.25\n", lists, NULL);
    g_autofree char *unwritten = g_strconcat(MONO, lists, NULL);
    stage_open(written);
    stage_send(0.5, "/emitter/a/kill");
    stage_send(1, "/emitter/a/play");
    g_autofree float *expected = stage_copy(0, 1, 4);
    stage_open(unwritten);
    stage_send(0.5, "/emitter/a/kill");
    stage_send(0.75, "/sound/flat/entry 0.25");
    stage_send(1, "/emitter/a/play");
    assert_below(stage_difference_db(expected, 0, 1, 4), -200);
}

static void a_wildcard_gives_the_length_of_every_file_that_is_still_unread(void **state)
{
    (void)state;
    enum { FILES = 600 };
    for (int i = 0; i < FILES; i++) {
        g_autofree char *name = g_strdup_printf("take%d.wav", i);
        soundfile_write(name, (ToneFile){.frames = 480, .hertz = 100});
    }
    stage_open(MONO);
    stage_replies();
    stage_send(0, "/sound/take*/length");
    stage_audio(0, 0, 0.1);
    g_auto(GStrv) between = g_strsplit(stage_replies(), "/length 0.01\n", -1);
    assert_int_equal(g_strv_length(between) - 1, FILES);
}

static void more_delays_than_a_machine_could_hold_are_refused(void **state)
{
    (void)state;
    g_autoptr(GString) scene = g_string_new("[effect echo]\ntype = delay\n");
    for (int i = 1; i < 32; i++)
        g_string_append_printf(scene, "[output o%d]\n", i);
    for (int i = 0; i < 64; i++)
        g_string_append_printf(scene, "[bus b%d]\neffects = echo\n", i);
    assert_string_equal(stage_faults(scene->str), "");
    g_string_append(scene, "[bus more]\neffects = echo\n");
    assert_contains(stage_faults(scene->str), "at most 64; share one");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stems_far_apart_in_the_file_begin_on_one_frame_after_a_reset),
        cmocka_unit_test(one_beyond_the_crowd_is_heard_later_but_in_step),
        cmocka_unit_test(one_whose_end_has_passed_by_its_turn_is_not_heard),
        cmocka_unit_test(waiting_for_a_crowd_changes_nothing_in_a_start),
        cmocka_unit_test(a_start_under_a_pause_stays_paused_when_the_crowd_begins),
        cmocka_unit_test(a_changed_path_moves_those_on_it_and_no_others),
        cmocka_unit_test(a_new_range_holds_a_value_that_an_emitter_has_from_its_sound),
        cmocka_unit_test(a_change_to_a_part_reaches_the_sounds_that_hold_it),
        cmocka_unit_test(a_wildcard_gives_the_length_of_every_file_that_is_still_unread),
        cmocka_unit_test(more_delays_than_a_machine_could_hold_are_refused),
    };
    return stage_run_tests(tests);
}
