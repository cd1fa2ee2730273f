#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/scene/import/import.h"
#include "daemon/scene/reader.h"
#include "tests/support/text.h"

#define SOUND(rest) "{'type': 13, 'sourceFile': 'a.wav'" rest "}"

// `json` has ' in place of ".
static char *import(const char *json, GError **error)
{
    g_autofree char *text = g_strdelimit(g_strdup(json), "'", '"');
    char *path = write_text_file(text), *scene;
    size_t size;
    FILE *out = open_memstream(&scene, &size);
    bool is_done = import_file(path, out, error);
    fclose(out);
    remove_text_file(path);
    assert_int_equal(is_done, size > 0);
    return scene;
}

TEST(a_nested_sound_keeps_its_values)
{
    g_autofree char *scene =
        import("\xEF\xBB\xBF{'objects': [{'type': 2, 'children': [{'name': 'inn', 'type': 13, "
               "'position': {'x': 100, 'y': -0.5, 'z': 200}, 'sourceFile': '..\\\\a #1.wav', "
               "'innerRadius': 5, 'outerRadius': 22, 'baseVolume': 100, 'loop': false}]}]}",
               NULL);
    assert_contains(scene, "\n[sound inn]\nfile = \"../a #1.wav\"\nloop = no\ngain = 0.78125\n"
                           "rolloff = linear\nmin_distance = 5\nmax_distance = 22\n\n"
                           "[emitter inn]\nsound = inn\nposition = 100 -0.5 200\n");
}

TEST(defaults_are_brakezas)
{
    g_autofree char *scene = import(SOUND(), NULL);
    assert_contains(
        scene, "loop = yes\ngain = 1\nrolloff = linear\nmin_distance = 15\nmax_distance = 60\n");
}

TEST(odd_radii_and_disabled_objects_are_kept_valid)
{
    g_autofree char *scene = import(
        "[" SOUND(", 'innerRadius': 0") "," SOUND(", 'innerRadius': 2000, 'enabled': false") "]",
        NULL);
    assert_contains(scene, "min_distance = 0.001\nmax_distance = 60\n");
    assert_contains(scene, "min_distance = 2000\n");
    assert_contains(scene, "max_distance = 2002\n");
    assert_contains(scene, "# [emitter sound_2]\n# sound = sound_2\n# position");
}

TEST(names_become_unique_and_harmless)
{
    g_autofree char *scene =
        import("[" SOUND(", 'name': '7'") "," SOUND(", 'name': '7.0'") "," SOUND(
                   ", 'name': 'x]\\n[server]'") "]",
               NULL);
    assert_contains(scene, "[sound 7]");
    assert_contains(scene, "[sound 7_2]");
    assert_contains(scene, "[sound x___server_]");
    assert_null(strstr(scene, "\n[server"));
}

#define IEM(list) "{'LoudspeakerLayout': {'Loudspeakers': [" list "]}}"
#define AT(azimuth, channel, rest) \
    "{'Azimuth': " #azimuth ", 'Elevation': 0, 'Channel': " #channel rest "}"

// Without its comments. What is imported must also be a scene with no fault.
static void assert_rig(const char *text, const char *expected)
{
    g_autofree char *scene = import(text, NULL);
    g_autoptr(GRegex) remarks = g_regex_new("^(#.*)?\n", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *bare = g_regex_replace(remarks, scene, -1, 0, "", 0, NULL);
    assert_string_equal(g_strdelimit(bare, "\n", '|'), expected);
    g_autofree char *folder = g_dir_make_tmp("earfield-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "rig.ini", NULL);
    Faults faults;
    faults_init(&faults, path);
    g_autoptr(Scene) read = scene_read_text(&faults, scene, NULL);
    assert_int_equal(faults.errors + faults.warnings, 0);
    faults_clear(&faults);
    rmdir(folder);
}

TEST(an_iem_layout_has_its_azimuth_to_the_left_and_may_skip_channels)
{
    assert_rig(
        IEM(AT(-30, 2,
               ", 'Radius': 2.5, 'Gain': 0.5, 'IsImaginary': false") ","
                                                                     "{'Azimuth': 0, 'Elevation': "
                                                                     "-90, 'IsImaginary': true, "
                                                                     "'Channel': 2},"
                                                                     "{'Azimuth': 250, "
                                                                     "'Elevation': 35.5, 'Radius': "
                                                                     "0, 'Channel': 1}"),
        "[output]|layout = custom|[speaker ch1]|polar = 110 35.5 1|"
        "[speaker ch2]|polar = 30 0 2.5|db = -6.02|");
    assert_rig(
        "{'Decoder': {'SubwooferChannel': 4}, 'GenericLayout': {'Elements': [" AT(90, 1, "") "]}}",
        "[output]|layout = custom|[speaker ch1]|polar = -90 0 1|port = system:playback_1|"
        "[speaker ch4]|subwoofer = yes|port = system:playback_4|");
}

// Sound takes 10 ms for 3.435 m, and half the distance is 6.02 dB.
TEST(an_iem_layout_s_nearer_speakers_are_lined_up)
{
#define PAIR(near) IEM(AT(0, 1, ", 'Radius': 6.87") "," AT(90, 2, near))
#define FAR "[output]|layout = custom|[speaker ch1]|polar = 0 0 6.87|[speaker ch2]|"
    assert_rig(PAIR(", 'Radius': 3.435"), FAR "polar = -90 0 3.435|db = -6.02|delay = 0.01|");
    assert_rig(PAIR(", 'Radius': 3.435, 'Gain': 0.1"),
               FAR "polar = -90 0 3.435|db = -20|delay = 0.01|");
    assert_rig(PAIR(""), FAR "polar = -90 0 1|");
    assert_rig(PAIR(", 'Radius': 900"), FAR "polar = -90 0 900|");
}

#define SETUP(mode, body) \
    "<?xml version='1.0'?>\n<SPEAKER_SETUP SPAT_MODE='" mode "'>\n" body "</SPEAKER_SETUP>"
#define THREE(number, keys, x, y, z, rest)                                            \
    "<SPEAKER_" #number " " keys "><POSITION X='" #x "' Y='" #y "' Z='" #z "'/>" rest \
    "</SPEAKER_" #number ">"
#define FOUR(number, position, keys) \
    "<SPEAKER SPEAKER_PATCH_ID='" #number "' CARTESIAN_POSITION='" #position "' " keys "/>"

TEST(spatgris_2_has_angles_that_mean_a_cylinder_in_a_cube)
{
#define TWO(mode)                                                                               \
    "<SpeakerSetup SpatMode='" #mode "'><Ring><Speaker Azimuth='270' Zenith='45' Radius='0.5' " \
    "OutputPatch='1' Gain='-3' HighPassCutoff='0.0' DirectOut='0'/></Ring><triplet "            \
    "id1='1'/></SpeakerSetup>"
    assert_rig(TWO(0), "[output]|layout = custom|[speaker ch1]|polar = -90 45 0.5|db = -3|");
    assert_rig(
        TWO(1),
        "[output]|layout = custom|panning = dbap|[speaker ch1]|polar = -90 45 0.707|db = -3|");
}

TEST(spatgris_3_has_direct_outputs_and_high_passes)
{
    assert_rig(
        SETUP("Dome",
              THREE(2, "STATE='muted'", -0.5000003, 0.8660252, -9.4e-8, "<HIGHPASS FREQ='90.0'/>")
                  THREE(1, "DIRECT_OUT_ONLY='1'", 0, 1.4, 0, "")),
        "[output]|layout = custom|crossover = 90|[speaker ch1]|polar = 0 0 1.4|subwoofer = yes|"
        "[speaker ch2]|polar = -30 0 1|mute = yes|");
    assert_rig(SETUP("Dome", THREE(1, "STATE='normal'", -4e-8, -1, 0, "<HIGHPASS FREQ='90'/>")
                                 THREE(2, "STATE='solo'", 4e-8, 4e-8, 1, "")
                                     THREE(3, "DIRECT_OUT_ONLY='1'", 0, 0, 0, "")),
               "[output]|layout = custom|crossover = 0|[speaker ch1]|polar = 180 0 1|mute = yes|"
               "effects = ch1_highpass_1 ch1_highpass_2|"
               "[effect ch1_highpass_1]|type = highpass|frequency = 90|"
               "[effect ch1_highpass_2]|type = highpass|frequency = 90|"
               "[speaker ch2]|polar = 0 90 1|[speaker ch3]|subwoofer = yes|mute = yes|");
}

// The turned speaker's place was worked out with SpatGRIS's own formulas for quaternions.
TEST(spatgris_4_moves_and_turns_its_groups)
{
    assert_rig(SETUP("Cube",
                     "<SPEAKER_GROUP CARTESIAN_POSITION='(0, 0, 0)'>"
                     "<SPEAKER_GROUP CARTESIAN_POSITION='(0, 1, 0)'>" FOUR(
                         1, (1, 0, 0),
                         "") "</SPEAKER_GROUP>"
                             "<SPEAKER_GROUP CARTESIAN_POSITION='(0, 0, 1)' YAW='20' PITCH='30' "
                             "ROLL='40'>" FOUR(2, (1, 2, 3), "") "</SPEAKER_GROUP>" FOUR(
                                 3, (-1, 0, -4.37114e-08),
                                 "IO_STATE='muted' GAIN='1.5'") "</SPEAKER_GROUP>"),
               "[output]|layout = custom|panning = dbap|[speaker ch1]|polar = 45 0 1.414|"
               "[speaker ch2]|polar = 158.6 33.31 4.196|[speaker ch3]|polar = -90 0 1|db = "
               "1.5|mute = yes|");
}

TEST(a_rig_may_have_128_speakers_and_xml_may_not_nest_for_ever)
{
    GError *error = NULL;
    g_autoptr(GString) many = g_string_new("<SpeakerSetup>"), deep = g_string_new("<SpeakerSetup>");
    for (int i = 1; i <= 129; i++) {
        g_string_append_printf(many, "\n<Speaker Azimuth='%d' OutputPatch='%d'/>", i, i);
        g_string_append(deep, "<SPEAKER_GROUP>");
    }
    free(import(many->str, &error));
    assert_contains(error->message, "line 130");
    assert_refusal(&error, "at most 128 speakers");
    free(import(deep->str, &error));
    assert_refusal(&error, "nest");
}

TEST(refusals_name_the_place_and_print_nothing)
{
    static const char *const cases[][2] = {
        {"{\n'a': }", ":2:6: "},
        {" \n", "is empty"},
        {"{'objects': []}", "no Sound3D"},
        {"{'objects': [" SOUND() "," SOUND(", 'loop': 'x'") "]}",
         ".objects[1] (no name): \"loop\""},
        {SOUND(", 'position': {'x': 1e30}"), "\"x\" must be"},
        {"{'type': 13}", "sourceFile"},
        {"{'type': 13, 'sourceFile': 'a\\n[server]'}", "control character"},
        {"{'Decoder': {}}", "Export Layout"},
        {IEM(""), "no speaker"},
        {IEM(AT(0, 1, "") "," AT(9, 1, "")),
         "speaker 2 of the list: an earlier speaker has channel 1"},
        {IEM(AT(0, 0, "")), "whole number from 1"},
        {IEM(AT(0, 1, ", 'Gain': -3")), "not decibels"},
        {IEM("{'Azimuth': 0, 'Channel': 1}"), "no \"Elevation\""},
        {"<SPAT_GRIS_PROJECT_DATA/>", "apart from the project"},
        {SETUP("Dome", "<SPEAKER_1/>"), "no <POSITION>"},
        {SETUP("Dome", THREE(1, "", 0, 0, 0, "")), "no direction"},
        {SETUP("Dome", THREE(1, "GAIN='1,5'", 0, 1, 0, "")), "GAIN is \"1,5\""},
        {SETUP("Dome", THREE(1, "", 0, nan, 0, "")), "line 3"},
        {SETUP("Dome", FOUR(1, (0, 1), "")), "as in (0, 1, 0.5)"},
        {"<SPEAKER_SETUP><SPEAKER_GROUP>", "SPEAKER_GROUP"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        free(import(cases[i][0], &error));
        assert_refusal(&error, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_nested_sound_keeps_its_values),
        cmocka_unit_test(defaults_are_brakezas),
        cmocka_unit_test(odd_radii_and_disabled_objects_are_kept_valid),
        cmocka_unit_test(names_become_unique_and_harmless),
        cmocka_unit_test(an_iem_layout_has_its_azimuth_to_the_left_and_may_skip_channels),
        cmocka_unit_test(an_iem_layout_s_nearer_speakers_are_lined_up),
        cmocka_unit_test(spatgris_2_has_angles_that_mean_a_cylinder_in_a_cube),
        cmocka_unit_test(spatgris_3_has_direct_outputs_and_high_passes),
        cmocka_unit_test(spatgris_4_moves_and_turns_its_groups),
        cmocka_unit_test(a_rig_may_have_128_speakers_and_xml_may_not_nest_for_ever),
        cmocka_unit_test(refusals_name_the_place_and_print_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
