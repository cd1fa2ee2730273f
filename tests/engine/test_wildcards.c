// Wildcards in the names of a scene's sections, and in lists of names.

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

#define HEADSETS MONO "[output hp1]\nlayout = mono\n[output hp2]\nlayout = mono\n"

// As a bit for each of the first channels.
static int sounding_at(double seconds)
{
    int channels = 0;
    for (int channel = 0; channel < stage_channels(); channel++)
        channels |= (stage_rms(channel, seconds, seconds + 0.05) > 0.01) << channel;
    return channels;
}

static void a_list_of_outputs_may_have_wildcards(void **state)
{
    (void)state;
    stage_open(HEADSETS "[emitter e]\nsound = flat\nloop = yes\noutputs = hp*\n");
    assert_int_equal(sounding_at(0.1), 6);
    assert_string_equal(stage_ask_text(0.2, "/emitter/e/outputs"), "hp*");
    stage_send(0.2, "/emitter/e/outputs {main,hp2}");
    assert_int_equal(sounding_at(0.3), 5);
    assert_contains(stage_refuse(0.4, "/emitter/e/outputs cafe*"), "unknown output \"cafe*\"");
    stage_refuse(0.4, "/emitter/e/outputs hp[1");
    stage_refuse(0.4, "/emitter/e/bus ma*");
    g_auto(GStrv) dump = stage_dump(0.5);
    stage_restore(HEADSETS "[emitter e]\nsound = flat\nloop = yes\noutputs = hp*\n", dump);
    assert_int_equal(sounding_at(0.1), 5);
    assert_contains(stage_faults("[sound flat]\noutputs = hp*\n"), "unknown output \"hp*\"");
}

static void a_spawn_s_pattern_follows_the_outputs_through_reloads(void **state)
{
    (void)state;
    stage_open(HEADSETS);
    stage_send(0, "/emitter/e/spawn flat loop 1 outputs hp?");
    stage_write_scene(MONO "[output hp1]\nlayout = mono\n");
    stage_send(0.1, "/server/reload");
    assert_int_equal(sounding_at(0.3), 2);
    stage_write_scene(HEADSETS);
    stage_send(0.4, "/server/reload");
    assert_int_equal(sounding_at(0.6), 6);
    stage_write_scene(MONO);
    stage_send(0.7, "/server/reload");
    assert_int_equal(sounding_at(0.9), 0);
}

static void so_may_lists_of_speakers_and_listeners(void **state)
{
    (void)state;
    stage_open("[output]\nlayout = quad\n[emitter e]\nsound = pair\nspeakers = rear_*\n");
    assert_int_equal(sounding_at(0.1), 12);
    assert_near(stage_amplitude(2, 1000, 0.1, 0.2), 0.5, 1e-3);
    assert_near(stage_amplitude(3, 2000, 0.1, 0.2), 0.5, 1e-3);

    stage_open(MONO "listeners = p* p2\n[listener p1]\nposition = 20 0 0\n"
                    "[listener p2]\nposition = 4 0 0\n");
    stage_send(0, "/emitter/e/spawn flat 0 0 0");
    assert_near(stage_gain(0.1), 1.0 / 4, 1e-5);
}

static void an_output_s_name_and_a_point_match_all_its_speakers(void **state)
{
    (void)state;
    stage_open(MONO "[output wood]\nlayout = custom\n[speaker oak]\noutput = wood\npolar = 0 0 1\n"
                    "[output cafe]\nlayout = mono\n[speaker main.*]\ngain = 0.5\n"
                    "[speaker wood.*]\ngain = 0.25\n[ambience a]\nsound = flat\n");
    const double gains[] = {0.5, 0.25, 1};
    for (int channel = 0; channel < 3; channel++)
        assert_near(stage_sample(channel, 0.1), 0.5 * gains[channel], 1e-5);
    stage_send(0.2, "/speaker/main.*/mute 1 | /speaker/w*/mute 1");
    assert_int_equal(sounding_at(0.3), 6);
}

static void a_shared_word_is_each_parameter_s_own_choice(void **state)
{
    (void)state;
    stage_open("[param *]\ndefault = wood\n[param a]\nchoices = wood stone\n"
               "[param b]\nchoices = sand mud wood\n");
    assert_near(stage_ask(0, "/param/a/default"), 0, 0);
    assert_near(stage_ask(0, "/param/b/default"), 2, 0);
}

static void an_output_is_planned_with_its_shared_keys(void **state)
{
    (void)state;
    stage_open(MONO "[listener far]\nposition = 4 0 0\n[output hall*]\nlisteners = far\n"
                    "[output hall1]\nlayout = mono\n[output copy]\nlike = hall1\n"
                    "[output stem*]\nbuses = master\n[output stem1]\n");
    assert_int_equal(stage_channels(), 4);
    stage_send(0, "/emitter/e/spawn flat 0 0 0");
    assert_near(stage_sample(2, 0.1), 0.5 / 4, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(their_keys_go_to_each_match_that_lacks_them),
        cmocka_unit_test(an_edit_of_one_reaches_them_all),
        cmocka_unit_test(saving_one_thing_never_rewrites_the_line_of_all),
        cmocka_unit_test(a_recording_s_earlier_scene_takes_the_present_one_s_for_speakers),
        cmocka_unit_test(a_fault_is_told_once_at_its_line),
        cmocka_unit_test(a_list_of_outputs_may_have_wildcards),
        cmocka_unit_test(a_spawn_s_pattern_follows_the_outputs_through_reloads),
        cmocka_unit_test(so_may_lists_of_speakers_and_listeners),
        cmocka_unit_test(an_output_s_name_and_a_point_match_all_its_speakers),
        cmocka_unit_test(a_shared_word_is_each_parameter_s_own_choice),
        cmocka_unit_test(an_output_is_planned_with_its_shared_keys),
    };
    return stage_run_tests(tests);
}
