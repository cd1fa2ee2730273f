// Scene files as people write them, and reloading one while it plays.

#include <unistd.h>

#include "tests/support/stage.h"

static void a_scene_reads_the_same_however_it_was_typed(void **state)
{
    (void)state;
    g_autofree char *padding = g_strnfill(5000, 'x');
    g_autofree char *untidy = g_strdup_printf(
        "\xEF\xBB\xBF; %s gain = 0\r\n\r\n  [ SOUND \"My Loop\" ]  # comment\r\n"
        "\tFile: \".\\HUM.wav\" ; comment\r\n    LOOP=On\r\n  tags = \"a\", b,%.200s\r\n"
        "[Emitter 7.0]\r  sound = 'my loop'\r  position\u00A0=\u00A01,0,\u00A0 -2\r  dB = \"-6\"",
        padding, padding);
    stage_open("[sound loop]\nfile = hum.wav\nloop = yes\n[emitter 7]\nsound = loop\n"
               "position = 1 0 -2\ndb = -6\n");
    g_autofree float *tidy = stage_copy(0, 0, 1.5);
    stage_open(untidy);
    assert_near(stage_ask(0, "/emitter/7/db"), -6, 1e-5);
    assert_below(stage_difference_db(tidy, 0, 0, 1.5), -200);
}

static void a_refusal_gives_the_limit_in_full(void **state)
{
    (void)state;
    assert_contains(stage_faults("[server]\nemitters = 2000001\n"),
                    "2000001 is outside the range 1 to 2000000");
    assert_contains(stage_faults("[server]\nvoices = 1024.001\n"),
                    "1024.001 is not a whole number");

    g_autoptr(GString) corners = g_string_new(NULL);
    for (int i = 0; i < 1025; i++)
        g_string_append_printf(corners, " %d %d", i, i * i);
    g_autofree char *scene = g_strconcat("[reverb r]\npolygon =", corners->str, NULL);
    assert_contains(stage_faults(scene), "at most 2048 numbers");
    stage_open("[reverb r]\n");
    assert_contains(stage_refuse(0, "/reverb/r/polygon%s", corners->str), "at most 2048 numbers");
}

static void every_fault_is_told_at_once_with_its_line(void **state)
{
    (void)state;
    const char *const lines[][2] = {
        {"gain = 1", "before any section"},
        {"[sund a]", "did you mean \"sound\""},
        {"[sound a]", NULL},
        {"file = nowhere.wav", "nowhere.wav does not exist"},
        {"gian = 1", "did you mean \"gain\""},
        {"gain = 0,5", "decimal with a point"},
        {"pitch = 3 2", "too many numbers"},
        {"exponent = 0", "outside the range"},
        {"min_distance = 0", "above 0"},
        {"loop = maybe", "unknown keyword"},
        {"just words", "neither KEY = VALUE"},
        {"bus = wrold", "did you mean \"world\""},
        {"bus = world", "line 12 has already set bus"},
        {"[sound A]", "already at line 3"},
        {"[emitter e]", "needs the key `sound`"},
        {"[emitter f]", NULL},
        {"sound = hmu", "did you mean \"hum\""},
        {"rolloff = linear", NULL},
        {"max_distance = 10", "min_distance (15 by default)"},
        {"[curve c]", NULL},
        {"input = nowhere.level", "unknown bus"},
        {"points = 0 0, 1 20", "-96 to 6"},
        {"[bus x]", NULL},
        {"parent = x", "would feed itself"},
        {"[cue q]", NULL},
        {"do = /tag/a/fade loud", "not a number"},
        {"[tag t]", NULL},
        {"gain = 1", NULL},
        {"db = 0", "has already set gain"},
        {"[sound quoted]", NULL},
        {"file = \"take #2 ; last.wav\" # a comment", "take #2 ; last.wav does not exist"},
        {"[listener", "alone on its line"},
    };
    g_autoptr(GString) scene = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        g_string_append_printf(scene, "%s\n", lines[i][0]);
    g_auto(GStrv) faults = g_strsplit(stage_faults(scene->str), "\n", -1);
    char **fault = faults;
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        if (!lines[i][1])
            continue;
        g_autofree char *place = g_strdup_printf("scene.ini:%zu: ", i + 1);
        assert_non_null(*fault);
        assert_contains(*fault, place);
        assert_contains(*fault++, lines[i][1]);
    }
    assert_null(*fault);
}

static void a_likely_slip_is_a_warning(void **state)
{
    (void)state;
    const char *faults =
        stage_faults("[param rain]\n[ambience a]\nsound = hum\nweight_param = rian\nreverb = 1\n"
                     "[curve c]\ninput = distnace\npoints = 0 0\n");
    assert_contains(
        faults, ":4: warning: weight_param: \"rian\" is a new parameter; did you mean \"rain\"");
    assert_contains(faults, ":5: warning: reverb: there is no [reverb NAME]");
    assert_contains(
        faults, ":7: warning: input: \"distnace\" is a new parameter; did you mean \"distance\"");
    assert_string_equal(
        stage_faults("[param rain]\n[ambience a]\nsound = hum\nweight_param = wind\n"), "");
}

static void what_a_word_processor_or_a_locale_does_to_a_value_is_named(void **state)
{
    (void)state;
    const char *const lines[][2] = {
        {"position = 1,5 2", "write a decimal with a point"},
        {"box = 0 0 -2 3 2,5 3", "write a decimal with a point"},
        {"db = \u22126", "type the minus sign again"},
        {"tags = \u201Ca b\u201D", "curly quotes"},
        {"position = 1,5,2\nbox = 0,0,0 3,3,3\nrandom_db = -3, 5", ""},
        {"polygon = 0,0 9,0 9,9\nlabel = \u201Ca\u201D", ""},
        {"\xEF\xBB\xBF[bus joined]", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *scene = g_strconcat("[emitter e]\nsound = hum\n", lines[i][0], NULL);
        if (*lines[i][1])
            assert_contains(stage_faults(scene), lines[i][1]);
        else
            assert_string_equal(stage_faults(scene), "");
    }
}

#define PLAYING MONO "[emitter music]\nsound = hum\nloop = yes\ngain = 0.5\ntags = t\nbus = b\n"

static void reloading_the_same_scene_cannot_be_heard(void **state)
{
    (void)state;
    const char *scene =
        PLAYING "[bus b]\nlowpass = 200\n[ambience a]\nsound = noise1\ngain = 0.1\n"
                "reverb = 1\n[reverb r]\n[scatter s]\nsound = blip\ninterval = 0.2 0.3\n";
    g_autofree float *undisturbed = NULL;
    for (int reloads = 0; reloads < 2; reloads++) {
        stage_open(scene);
        stage_send(0.1, "/tag/t/fade 0.2 2 | /emitter/music/pitch 1 | /play tone gain 0.1");
        if (reloads)
            stage_send(0.55, "/server/reload");
        undisturbed = undisturbed ? undisturbed : stage_copy(0, 0, 2);
    }
    assert_below(stage_difference_db(undisturbed, 0, 0, 2), -200);
}

static void a_new_engine_goes_on_with_all_that_the_old_one_had(void **state)
{
    (void)state;
    const char *scene = PLAYING "curves = c\n[bus b]\ndb = -3\n[curve c]\ninput = p\n"
                                "points = 0 0, 1 -12\n[ambience a]\nsound = tone\ngain = 0.1\n";
    g_autofree char *edited = g_strconcat(scene, "[server]\nvoices = 77\n", NULL);
    g_autofree float *undisturbed = NULL;
    for (int reloads = 0; reloads < 2; reloads++) {
        stage_open(scene);
        const Engine *first = control_engine(stage_control());
        stage_send(0.1, "/tag/t/fade 0.2 3 | /param/p 1 3 | /ambience/a/weight 0.1 3");
        stage_send(0.1, "/listener/position 3 0 0 | /play noise1 3 0 -4 | /bus/world/gain 0.5");
        stage_write_scene(edited);
        if (reloads)
            stage_send(0.512, "/server/reload");
        undisturbed = undisturbed ? undisturbed : stage_copy(0, 0.6, 2);
        assert_below(stage_difference_db(undisturbed, 0, 0.6, 2), -80);
        assert_int_equal(control_engine(stage_control()) != first, reloads);
    }
}

static void what_changed_glides_what_is_new_starts_and_what_is_gone_stops(void **state)
{
    (void)state;
    stage_open(PLAYING
               "[bus b]\n[emitter old]\nsound = hum44\nloop = yes\npitch = 12\ngain = 0.25\n");
    stage_write_scene(
        PLAYING "[bus b]\ngain = 0.5\n[tag t]\ngain = 0.5\n"
                "[emitter new]\nsound = hum\npitch = 24\nloop = yes\noffset = 0.1\ngain = 0.25\n");
    stage_send(1, "/server/reload");
    assert_between(stage_ask(1.1, "/bus/b/gain"), 0.6, 0.95);
    assert_between(stage_ask(1.1, "/tag/t/gain"), 0.6, 0.95);
    assert_db_near(stage_amplitude(0, 100, 1.5, 2), 0.5 * 0.125, 0.01);
    assert_near(stage_amplitude(0, 200, 1.5, 2), 0, 1e-5);
    assert_db_near(stage_amplitude(0, 400, 1.5, 2), 0.125, 0.01);
    assert_below(stage_click_db(0, 0.1, 2), NO_CLICK);
}

static void a_broken_scene_is_refused_and_the_old_one_plays_on(void **state)
{
    (void)state;
    stage_open(PLAYING "[bus b]\n");
    stage_write_scene(PLAYING "[bus b]\ngain = 0\nlowpass = dull\n");
    assert_contains(stage_refuse(0.5, "/server/reload"), "scene.ini:11: lowpass");
    assert_db_near(stage_amplitude(0, 100, 1, 2), 0.25, 0.001);
}

static void an_empty_scene_or_a_newly_named_bad_file_is_refused_too(void **state)
{
    (void)state;
    assert_true(g_file_set_contents(soundfile_path("junk.flac"), "junk", -1, NULL));
    stage_open(MONO "[ambience a]\nsound = hum\n");
    stage_write_scene(MONO "[ambience a]\nsound = junk\n");
    assert_contains(stage_refuse(0.5, "/server/reload"), "junk.flac");
    stage_write_scene("\n");
    assert_contains(stage_refuse(0.6, "/server/reload"), "is empty");
    assert_db_near(stage_amplitude(0, 100, 1, 2), 0.5, 0.001);

    // A file that was bad already must not block every other edit.
    stage_open(MONO "[sound junk]\n[ambience a]\nsound = hum\n");
    stage_write_scene(MONO "[sound junk]\n[ambience a]\nsound = junk\n");
    assert_contains(stage_refuse(0.5, "/server/reload"), "/ambience/a/spawn");
    assert_string_equal(stage_ask_text(0.6, "/ambience/a/state"), "waiting");
    assert_int_equal(remove(soundfile_path("junk.flac")), 0);
    stage_write_scene(MONO "[ambience a]\nsound = hum\n");
    stage_send(0.7, "/server/reload");
    assert_db_near(stage_amplitude(0, 100, 1, 2), 0.5, 0.001);
}

static void a_loop_whose_file_has_changed_plays_the_new_one(void **state)
{
    (void)state;
    soundfile_write("edited.wav", (ToneFile){.frames = STAGE_RATE, .hertz = 100});
    stage_open(MONO "[ambience a]\nsound = edited\n");
    soundfile_write("edited.wav", (ToneFile){.frames = STAGE_RATE / 2, .hertz = 300});
    stage_send(1, "/server/reload");
    assert_db_near(stage_amplitude(0, 100, 0.5, 1), 0.5, 0.001);
    assert_db_near(stage_amplitude(0, 300, 1.5, 2), 0.5, 0.001);
}

static void files_that_a_reload_leaves_behind_go_from_memory(void **state)
{
    (void)state;
    for (int day = 0; day < 5; day++) {
        g_autofree char *name = g_strdup_printf("day%d.wav", day);
        g_autofree char *scene =
            g_strdup_printf("[server]\nmemory = 1\n[sound news]\nfile = %s\n", name);
        soundfile_write(name, (ToneFile){.frames = 1 << 19, .hertz = 100});
        (day ? stage_write_scene : stage_open)(scene);
        stage_send(day, "/server/reload");
        assert_near(stage_ask(day, "/status/memory"), 2, 0);
    }
}

static void a_folder_may_hold_exactly_the_most_sounds(void **state)
{
    (void)state;
    enum { SIDE = 512 };
    assert_int_equal(SIDE * SIDE, KINDS[KIND_SOUND].most);
    const char *folder = soundfile_path(".many"), *takes = soundfile_path(".many/.takes");
    assert_int_equal(g_mkdir_with_parents(takes, 0700), 0);
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < SIDE; i++) {
        g_ptr_array_add(made, g_strdup_printf("%s/%d.wav", takes, i));
        assert_int_equal(symlink(soundfile_path("flat.wav"), made->pdata[made->len - 1]), 0);
        g_ptr_array_add(made, g_strdup_printf("%s/%d", folder, i));
        assert_int_equal(symlink(takes, made->pdata[made->len - 1]), 0);
    }
    assert_string_equal(stage_faults("[server]\nsounds = .many\n"), "");
    assert_contains(stage_faults("[server]\nsounds = .many\n[sound more]\nfile = flat.wav\n"),
                    "at most 262144 sounds");
    for (guint i = 0; i < made->len; i++)
        unlink(made->pdata[i]);
    assert_int_equal(rmdir(takes) | rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_may_hold_exactly_the_most_sounds),
        cmocka_unit_test(a_scene_reads_the_same_however_it_was_typed),
        cmocka_unit_test(every_fault_is_told_at_once_with_its_line),
        cmocka_unit_test(a_refusal_gives_the_limit_in_full),
        cmocka_unit_test(a_likely_slip_is_a_warning),
        cmocka_unit_test(what_a_word_processor_or_a_locale_does_to_a_value_is_named),
        cmocka_unit_test(reloading_the_same_scene_cannot_be_heard),
        cmocka_unit_test(a_new_engine_goes_on_with_all_that_the_old_one_had),
        cmocka_unit_test(what_changed_glides_what_is_new_starts_and_what_is_gone_stops),
        cmocka_unit_test(a_broken_scene_is_refused_and_the_old_one_plays_on),
        cmocka_unit_test(an_empty_scene_or_a_newly_named_bad_file_is_refused_too),
        cmocka_unit_test(a_loop_whose_file_has_changed_plays_the_new_one),
        cmocka_unit_test(files_that_a_reload_leaves_behind_go_from_memory),
    };
    return stage_run_tests(tests);
}
