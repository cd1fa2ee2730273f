// Sections of a scene whose names have wildcards.

#include <string.h>

#include "daemon/scene/reader.h"
#include "tests/support/stage.h"

#define OBJECTS MONO "[adm]\nobjects = 12\n[bus objects]\n[emitter bed]\nsound = flat\nloop = yes\n"

static void their_keys_go_to_each_match_that_lacks_them(void **state)
{
    (void)state;
    stage_open(OBJECTS "[emitter 3]\ngain = 0.125\n[emitter *]\ndb = -20\n"
                       "[emitter [0-9]*]\nbus = objects\ngain = 0.5\n"
                       "[emitter {1,2}]\nsound = flat\nposition = 0 0 -4\nmin_distance = 2\n"
                       "[speaker CEN*]\ngain = 2\n");
    assert_string_equal(stage_ask_text(0, "/emitter/12/bus"), "objects");
    assert_string_equal(stage_ask_text(0, "/emitter/12/sound"), "in_12");
    assert_string_equal(stage_ask_text(0, "/emitter/bed/bus"), "master");
    assert_near(stage_ask(0, "/emitter/3/gain"), 0.125, 0);
    assert_near(stage_gain(0.1), 2 * (0.1 + 2 * 0.5 * 0.5), 1e-5);
}

static void an_edit_of_one_reaches_them_all(void **state)
{
    (void)state;
    stage_open(OBJECTS "[emitter *]\ngain = 0.5\n");
    stage_write_scene(OBJECTS "[emitter *]\ngain = 0.25\n");
    stage_send(0.1, "/server/reload");
    assert_near(stage_ask(0.5, "/emitter/7/gain"), 0.25, 0);
    assert_near(stage_gain(0.6), 0.25, 1e-6);
}

// Each change ends with the line to rewrite, and the last line of the thing's own section.
static void saving_one_thing_never_rewrites_the_line_of_all(void **state)
{
    (void)state;
    stage_open(OBJECTS "[emitter *]\ngain = 0.5\n");
    stage_send(0, "/emitter/{bed,1}/gain 0.25");
    stage_send(0.1, "/server/changes");
    const char *replies = stage_replies();
    assert_contains(replies, "emitter bed gain 0.25 0.5 0 8\n");
    assert_contains(replies, "gain 0.25 0.5 0 0\n");
}

static void a_recording_s_earlier_scene_takes_the_present_one_s_for_speakers(void **state)
{
    (void)state;
    const char *then = soundfile_path("then.ini"), *now = soundfile_path("now.ini");
    assert_true(
        g_file_set_contents(then, "[speaker *]\ndelay = 0.1\n[bus *]\ngain = 2\n", -1, NULL));
    assert_true(g_file_set_contents(
        now,
        "[speaker *]\ngain = 0.5\neffects = new\n[effect new]\ntype = peak\n[bus *]\ngain = 3\n",
        -1, NULL));
    Faults faults;
    faults_init(&faults, then);
    g_autoptr(Scene) scene = scene_read_earlier(&faults, now);
    faults_clear(&faults);
    assert_non_null(scene);
    const Section *left = scene_find(scene, KIND_SPEAKER, "left");
    assert_near(section_get(left, KEY_GAIN)->numbers[0], 0.5, 0);
    assert_near(section_get(left, KEY_DELAY)->numbers[0], 0, 0);
    assert_near(section_get(scene_find(scene, KIND_BUS, "world"), KEY_GAIN)->numbers[0], 2, 0);
}

static void a_fault_is_told_once_at_its_line(void **state)
{
    (void)state;
    const char *faults = stage_faults(OBJECTS "[emitter *]\nbus = objcts\n");
    assert_contains(faults, ":10: unknown bus");
    assert_null(strstr(strstr(faults, "unknown bus") + 1, "unknown bus"));
    assert_contains(stage_faults("[emitter a*]\ngain = 1\n"),
                    ":1: warning: [emitter a*] matches no");
    assert_contains(stage_faults("[emitter {a]\n"), ":1: ");
    assert_contains(stage_faults("[speaker *]\nsubwoofer = yes\n"),
                    ":2: subwoofer: a section with");
    g_autoptr(GString) many = g_string_new(NULL);
    for (int i = 0; i < 257; i++)
        g_string_append(many, "[bus *]\n");
    assert_contains(stage_faults(many->str), ":257: there may be at most 256");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(their_keys_go_to_each_match_that_lacks_them),
        cmocka_unit_test(an_edit_of_one_reaches_them_all),
        cmocka_unit_test(saving_one_thing_never_rewrites_the_line_of_all),
        cmocka_unit_test(a_recording_s_earlier_scene_takes_the_present_one_s_for_speakers),
        cmocka_unit_test(a_fault_is_told_once_at_its_line),
    };
    return stage_run_tests(tests);
}
