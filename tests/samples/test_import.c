#include <stdlib.h>
#include <string.h>

#include "daemon/scene/import.h"
#include "tests/support/text.h"

#define SOUND(rest) "{'type': 13, 'sourceFile': 'a.wav'" rest "}"

// `json` has ' in place of ".
static char *import(const char *json, GError **error)
{
    g_autofree char *text = g_strdelimit(g_strdup(json), "'", '"');
    char *path = write_text_file(text), *scene;
    size_t size;
    FILE *out = open_memstream(&scene, &size);
    bool is_done = import_brakeza(path, out, error);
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

TEST(refusals_name_the_place_and_print_nothing)
{
    static const char *const cases[][2] = {
        {"{\n'a': }", ":2:6: "},
        {"{'objects': []}", "no Sound3D"},
        {"{'objects': [" SOUND() "," SOUND(", 'loop': 'x'") "]}",
         ".objects[1] (no name): \"loop\""},
        {SOUND(", 'position': {'x': 1e30}"), "\"x\" must be"},
        {"{'type': 13}", "sourceFile"},
        {"{'type': 13, 'sourceFile': 'a\\n[server]'}", "control character"},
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
        cmocka_unit_test(refusals_name_the_place_and_print_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
