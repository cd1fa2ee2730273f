// What `earfieldctl save` writes. Changes are drawn from the schema, so a new key is covered as
// soon as it has its row.

#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "clients/ctl/save/rewrite.h"
#include "protocol/schema/members.h"
#include "protocol/text/ini_line.h"
#include "protocol/text/score.h"
#include "tests/support/stage.h"

enum { CHANGES = 25, DRAWS_MAX = 2000 };
static const double SECONDS = 0.3;

// The scene with the stage's changes in it.
static char *saved(const char *scene, const char *patterns)
{
    stage_replies();
    stage_send(0, "/server/changes %s", patterns);
    g_auto(GStrv) lines = g_strsplit(stage_replies(), "\n", -1);
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    for (char **line = lines; *line && **line; line++) {
        Message reply;
        Change change;
        assert_true(score_split_message(strchr(*line, '/'), atoms, &reply, NULL));
        if (change_read(&change, &reply))
            g_array_append_val(changes, change);
    }
    g_autoptr(GPtrArray) report = g_ptr_array_new_with_free_func(g_free);
    return rewrite_scene(scene, changes, report);
}

static void expect_saved(const char *scene, const char *messages, const char *expected)
{
    stage_open(scene);
    stage_send(0, "%s", messages);
    g_autofree char *text = saved(scene, "/emitter/kept");
    assert_string_equal(text, expected);
    stage_write_scene(text);
    stage_send(0, "/server/reload");
    g_autofree char *again = saved(text, "/emitter/kept");
    assert_string_equal(again, text);
}

static void a_spawned_emitter_plays_on_when_it_is_saved(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/kept/spawn ramp 0 0 -1 loop 1 gain 0.7");
    g_autofree char *text = saved(MONO, "/emitter/kept");
    stage_write_scene(text);
    stage_send(1, "/server/reload");
    assert_near(stage_ask(2, "/emitter/kept/time"), 2, 1e-3);
    stage_send(2, "/server/reset");
    assert_near(stage_ask(2.5, "/emitter/kept/time"), 0.5, 1e-3);
}

static void values_are_written_in_the_file_s_own_way(void **state)
{
    (void)state;
    expect_saved("[bus a]\ndb = -6    # soft\n[bus b]\n  GAIN:0.5 ; half\n  Mute:off\n",
                 "/bus/a/gain 0.1 | /bus/b/db -20 | /bus/b/mute 1 | /bus/b/lowpass 900",
                 "[bus a]\ndb = -20   # soft\n[bus b]\n  GAIN:0.1 ; half\n  Mute:on\n"
                 "  lowpass:900\n");
    expect_saved("[bus a]\ndb = -6\n", "/bus/a/gain 16", "[bus a]\ngain = 16\n");
    expect_saved("[bus a]\ndb = -6\n", "/bus/a/gain 0", "[bus a]\ndb = -96\n");
    expect_saved("[reverb a]\nbox = \"0, 2.50, -30,  10 6 12\"\n", "/reverb/a/box 1 2.5 -30 10 6 9",
                 "[reverb a]\nbox = \"1, 2.50, -30,  10 6 9\"\n");
    expect_saved("[reverb a]\npolygon = 0 0, 4 0, 0 4\n", "/reverb/a/polygon 0 0 4 0 4 4 0 4",
                 "[reverb a]\npolygon = 0 0, 4 0, 4 4, 0 4\n");
    expect_saved("[reverb a]\nbox = 0 0 0 1 1 1 # room\n", "/reverb/a/sphere 1 2 3 4",
                 "[reverb a]\nsphere = 1 2 3 4 # room\n");
    expect_saved("[curve a]\ninput = x\npoints = 0 0 fast, 1 -6\n",
                 "/curve/a/points 0 0 1 -3 step 2 0",
                 "[curve a]\ninput = x\npoints = 0 0, 1 -3 step, 2 0\n");
    expect_saved("[geometry a]\nfile = wall.obj\n", "/geometry/a/box 1 2 3 4 5 6",
                 "[geometry a]\nbox = 1 2 3 4 5 6\n");
    expect_saved("[param a]\nchoices = wood stone\ndefault = wood\n", "/param/a 1",
                 "[param a]\nchoices = wood stone\ndefault = stone\n");
    expect_saved("[listener b]\nrotation = 10\n",
                 "/listener/b/forward 1 0 0 | /listener/position 1 2 3",
                 "[listener b]\nrotation = 90 0 0\n\n[listener]\nposition = 1 2 3\n");
    expect_saved("[emitter a]\nsound = hum\npolar = 0 0 1\n", "/emitter/a/position 2 0 0",
                 "[emitter a]\nsound = hum\npolar = 90 0 2\n");
    expect_saved("[bus a]\n", "/acoustics/db -3",
                 "[bus a]\n\n[acoustics]\ndb = -3\nenabled = no\n");
    expect_saved("[path a]\npoints = 0 0 0, 1 0 0\n", "/path/a/points 0 0 0 1 0 0 2 0 0",
                 "[path a]\npoints = 0 0 0, 1 0 0, 2 0 0\n");
    expect_saved("[adm]\nobjects = 1\n", "/adm/obj/1/gain 0.1 | /adm/obj/1/azim 30",
                 "[adm]\nobjects = 1\n\n[emitter 1]\ndb = -20\nadm_aed = 30 0 1\n");
    expect_saved("[listener]\nposition = 1 0 0\ntarget = 6 0 0\n", "/listener/position 1 0 2",
                 "[listener]\nposition = 1 0 2\ntarget = 6 0 2\n");
}

static void line_ends_and_marks_are_kept(void **state)
{
    (void)state;
    expect_saved("\xEF\xBB\xBF[bus a]\r\n\r\n# b\r\n[bus b]\r\ndb\xC2\xA0=\xC2\xA0-1\xC2\xA0# x",
                 "/bus/a/db -3 | /bus/b/db -2 | /bus/b/mute 1 | /bus/master/db -4",
                 "\xEF\xBB\xBF[bus a]\r\ndb = -3\r\n\r\n# b\r\n[bus b]\r\n"
                 "db\xC2\xA0=\xC2\xA0-2\xC2\xA0# x\r\nmute\xC2\xA0=\xC2\xA0yes\r\n\r\n"
                 "[bus master]\r\ndb\xC2\xA0=\xC2\xA0-4");
    expect_saved("[bus a]\rgain = 1\r", "/bus/a/pitch 2", "[bus a]\rgain = 1\rpitch = 2\r");
}

static void only_tuning_is_saved(void **state)
{
    (void)state;
    const char *scene = "[param sensor]\naddress = /s\n[bus a]\ndb = -6\n";
    expect_saved(scene,
                 "/s 3 | /bus/a/db -6 | /bus/a/pause 1 | /bus/a/pitch 0 | /play hum | "
                 "/emitter/passing/spawn hum",
                 scene);
    expect_saved("# new\n",
                 "/param/rain 0.5 9 | \"/tag/a #1/db\" -3 | /emitter/kept/spawn hum 1 2 3 loop 1",
                 "# new\n\n[tag \"a #1\"]\ndb = -3\n\n[param rain]\ndefault = 0.5\n\n"
                 "[emitter kept]\nsound = hum\nposition = 1 2 3\nloop = yes\n");
}

static void saving_leaves_a_fade_on_its_way(void **state)
{
    (void)state;
    const char *scene = MONO "[emitter a]\nsound = flat\nloop = yes\ndb = 0\n";
    stage_open(scene);
    stage_send(0, "/emitter/a/gain 0.5 2 linear");
    g_autofree char *text = saved(scene, "");
    stage_write_scene(text);
    stage_send(0.1, "/server/reload");
    assert_near(stage_gain(1), 0.75, 1e-3);
    assert_near(stage_gain(2.5), 0.5, 1e-6);
}

static void a_key_goes_back_to_the_scene_s_value(void **state)
{
    (void)state;
    const char *scene = MONO "[sound flat]\nloop = yes\ngain = 0.5\n[emitter a]\nsound = flat\n"
                             "tags = t\n[tag t]\ngain = 0.25\n";
    stage_open(scene);
    stage_send(0, "/emitter/a/gain 1 | /emitter/a/position 9 0 0 | /tag/t/gain 1");
    stage_send(0.1, "/server/revert /emitter/a/position | /server/revert /emitter/a/db");
    assert_near(stage_gain(0.5), 0.5, 1e-6);
    stage_send(0.6, "/server/revert /tag/*/*");
    assert_near(stage_gain(0.95), 0.125, 1e-6);
    assert_contains(stage_refuse(1, "/server/revert /emitter/a/level"), "no message can");
    stage_replies();
    stage_send(1, "/server/settings /emitter/a");
    assert_contains(stage_replies(), "/server/settings gain 0.5 sound\n");
    stage_send(1, "/status/refusals");
    assert_contains(stage_replies(), "/status/refusals 1 0 1 /server/revert \"no message can");
}

static const Section *some_section(const Scene *scene, Kind kind)
{
    const GPtrArray *all = scene->sections[kind];
    return all->len ? all->pdata[random_below((int)all->len)] : NULL;
}

static void append_numbers(GString *text, const Key *key, const Setting *old)
{
    int count = old && old->count && random_below(2) ? old->count : MAX(key->fewest, 1);
    double low = MAX(key->min, -8), high = MIN(key->max, MAX(low, 0) + (key->max > 1000 ? 8 : 2));
    for (int i = 0; i < count; i++) {
        double number = random_between(low, high);
        low = key->rule == RULE_RISING ? number : low;
        g_string_append_printf(text, " %.*f", key->type == TYPE_INTEGER ? 0 : 1 + random_below(4),
                               key->rule == RULE_EXTENTS ? fabs(number) : number);
    }
}

// False if it knows no value of that type.
static bool append_value(GString *text, const Scene *scene, KeyId id, const Setting *old)
{
    const Key *key = &KEYS[id];
    const Section *named = key->refers ? some_section(scene, key->refers) : NULL;
    if (key->type == TYPE_NUMBERS || key->type == TYPE_INTEGER)
        append_numbers(text, key, old);
    else if (key->type == TYPE_BOOLEAN)
        g_string_append_printf(text, " %d", random_below(2));
    else if (key->type == TYPE_CHOICE)
        g_string_append_printf(
            text, " %s", key->choices[random_below((int)g_strv_length((char **)key->choices))]);
    else if (key->type == TYPE_POINTS && old)
        g_string_append_printf(text, " -0.5 %g smooth %.3f %g", old->numbers[old->count - 2],
                               random_between(0, 2), old->numbers[1]);
    else if (named && named->name)
        g_string_append_printf(text, " %s", named->name);
    else
        return false;
    return true;
}

// Many are of keys that the file has. NULL if the draw has come to nothing.
static char *draw_message(const Scene *scene, GHashTable *touched_lines)
{
    const Section *section = some_section(scene, random_below(KIND_COUNT));
    if (!section)
        return NULL;
    const GPtrArray *written = section->settings;
    KeyId key = written->len && random_below(40) == 0
                    ? ((Setting *)written->pdata[random_below((int)written->len)])->key
                    : (KeyId)random_below(KEY_COUNT);
    if (KEYS[key].is_stem && KEYS[key].member_of && some_section(scene, KEYS[key].member_of))
        key = member_find(key, some_section(scene, KEYS[key].member_of)->name);
    bool is_value = key == KEY_VALUE && !settings_find(written, KEY_ADDRESS) &&
                    !settings_find(written, KEY_STALE) && !scene->sections[KIND_GEOMETRY]->len;
    if (!key_belongs(key, section->kind) || KEYS[key].is_stem || key == KEY_STALE ||
        key == KEY_TRIANGLES || (KEYS[key].access != ACCESS_PROPERTY && !is_value))
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    schema_append_address(text, section->kind, section->name, key);
    if (!append_value(text, scene, key, settings_find(written, key)))
        return NULL;
    g_string_append(text, is_value ? " 0" : "");
    for (guint i = 0; i < written->len; i++) {
        const Setting *old = written->pdata[i];
        if (key_family(old->key) == key_family(is_value ? KEY_DEFAULT : key) ||
            old->key == KEY_TARGET)
            g_hash_table_add(touched_lines, GINT_TO_POINTER(old->line));
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

static bool has_error(const char *scene)
{
    g_auto(GStrv) lines = g_strsplit(stage_faults(scene), "\n", -1);
    for (char **line = lines; *line; line++)
        if (!strstr(*line, ": warning: "))
            return true;
    return false;
}

// A message may set what a scene may not. `save` refuses that, and here it is taken back.
static GPtrArray *change_at_random(const char *scene, GHashTable *touched_lines)
{
    GPtrArray *sent = g_ptr_array_new_with_free_func(g_free);
    stage_open(scene);
    int unsaveable = 0;
    for (int i = 0; i < CHANGES * DRAWS_MAX && sent->len < CHANGES; i++) {
        g_autofree char *message = draw_message(control_scene(stage_control()), touched_lines);
        if (!message || *stage_try(0, "%s", message))
            continue;
        g_autofree char *text = saved(scene, "");
        if (!has_error(text)) {
            g_ptr_array_add(sent, g_steal_pointer(&message));
            continue;
        }
        assert_in_range(++unsaveable, 0, CHANGES / 2);
        stage_open(scene);
        for (guint j = 0; j < sent->len; j++)
            stage_send(0, "%s", (char *)sent->pdata[j]);
    }
    assert_int_equal(sent->len, CHANGES);
    return sent;
}

// Each line that no change was for is there, in order and with its ending. So is every comment.
static void check_untouched(const char *before, const char *after, GHashTable *touched_lines)
{
    g_auto(GStrv) old = g_strsplit(before, "\n", -1), new = g_strsplit(after, "\n", -1);
    char **next = new;
    for (int i = 0; old[i] && old[i + 1]; i++) {
        bool is_touched = g_hash_table_contains(touched_lines, GINT_TO_POINTER(i + 1));
        const char *kept = old[i] + (is_touched ? ini_comment_start(old[i]) : 0);
        while (*next && !(is_touched ? g_str_has_suffix(*next, kept) : g_str_equal(*next, kept)))
            next++;
        if (!*next++)
            fail_msg("line %d has gone: %s", i + 1, old[i]);
    }
    assert_in_range(g_strv_length(new), g_strv_length(old), g_strv_length(old) + 3 * CHANGES);
}

static GPtrArray *sounds_with_sections(void)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    const GPtrArray *sounds = control_scene(stage_control())->sections[KIND_SOUND];
    for (guint i = 0; i < sounds->len; i++)
        if (((Section *)sounds->pdata[i])->line)
            g_ptr_array_add(names, g_strdup(((Section *)sounds->pdata[i])->name));
    return names;
}

// What a start draws, such as an offset, comes before any message. So all begins again.
static void play_from_the_top(const GPtrArray *used)
{
    stage_send(0, "/server/panic | /server/seed 7");
    stage_send(0, "/emitter/*/play | /ambience/*/play | /scatter/*/play");
    for (guint i = 0; i < used->len; i++)
        stage_try(0, "/play %s 1 0 -2", (char *)used->pdata[i]);
}

static double check_example(const char *name, const char *scene)
{
    g_autoptr(GHashTable) touched_lines = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) sent = change_at_random(scene, touched_lines);
    g_autofree char *text = saved(scene, "");
    check_untouched(scene, text, touched_lines);

    stage_open(scene);
    g_autoptr(GPtrArray) sounds = sounds_with_sections();
    for (guint i = 0; i < sent->len; i++)
        stage_send(0, "%s", (char *)sent->pdata[i]);
    play_from_the_top(sounds);
    g_autoptr(GPtrArray) tuned = g_ptr_array_new_with_free_func(g_free);
    double loudest = 0;
    for (int channel = 0; channel < stage_channels(); channel++) {
        g_ptr_array_add(tuned, stage_copy(channel, 0, SECONDS));
        loudest = fmax(loudest, stage_peak(channel, 0, SECONDS));
    }
    g_ptr_array_add(sent, NULL);
    stage_open(text);
    play_from_the_top(sounds);
    for (int channel = 0; channel < stage_channels(); channel++) {
        double db = stage_difference_db(tuned->pdata[channel], channel, 0, SECONDS);
        if (db > -90)
            fail_msg("%s differs by %.1f dB after\n%s", name, db,
                     g_strjoinv("\n", (char **)sent->pdata));
    }
    return loudest;
}

static void link_examples(void)
{
    g_autoptr(GDir) folder = g_dir_open("config", 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *relative = g_build_filename("config", name, NULL);
        g_autofree char *path = g_canonicalize_filename(relative, NULL);
        assert_int_equal(symlink(path, soundfile_path(name)), 0);
    }
}

static void each_example_sounds_the_same_once_it_is_saved(void **state)
{
    (void)state;
    link_examples();
    glob_t found;
    assert_int_equal(glob("config/*.ini", 0, NULL, &found), 0);
    size_t runs = random_rounds() * found.gl_pathc, heard = 0;
    for (size_t i = 0; i < runs; i++) {
        const char *path = found.gl_pathv[i % found.gl_pathc];
        g_autofree char *contents = NULL;
        assert_true(g_file_get_contents(path, &contents, NULL, NULL));
        g_autoptr(GString) scene = g_string_new(contents);
        if (random_below(2))
            g_string_replace(scene, "\n", "\r\n", 0);
        heard += check_example(path, scene->str) > 0.001;
    }
    assert_in_range(heard, runs * 2 / 3, runs);
    globfree(&found);
}

static void a_line_that_a_wildcard_shares_is_left_as_it_is(void **state)
{
    (void)state;
    expect_saved("[bus a1]\n[bus a2]\n[bus a*]\ngain = 0.5\n", "/bus/a1/gain 0.1",
                 "[bus a1]\ngain = 0.1\n[bus a2]\n[bus a*]\ngain = 0.5\n");
}

static void a_new_section_keeps_its_values_from_a_wildcard(void **state)
{
    (void)state;
    expect_saved("[param a]\n[param *]\nglide = 2\n", "/param/b 3 | /param/c 0",
                 "[param a]\n[param *]\nglide = 2\n\n[param b]\ndefault = 3\nglide = 0\n");
#define TWO                                                                                        \
    "[output x]\nlayout = mono\n[speaker main.*]\ngain = 0.5\n[emitter a]\nsound = hum\n[emitter " \
    "*]\noutputs = x\n"
    expect_saved(
        TWO, "/speaker/x.*/mute 1 | /emitter/kept/spawn hum",
        TWO "\n[speaker x.centre]\nmute = yes\n\n[emitter kept]\nsound = hum\noutputs = \"\"\n");
    const char *scene = MONO "[sound ramp]\ngain = 0.5\n[emitter a]\n[emitter *]\nsound = flat\n"
                             "gain = 0\npitch = 12\nmin_distance = 9\n";
    stage_open(scene);
    stage_send(0, "/emitter/kept/spawn ramp 0 0 -2 pitch 0");
    g_autofree char *text = saved(scene, "/emitter/kept");
    stage_write_scene(text);
    stage_send(1, "/server/saved");
    assert_near(stage_sample(0, 2), 0.25 * 0.5 / 2, 1e-3);
}

static void a_change_during_a_save_is_kept(void **state)
{
    (void)state;
    const char *scene = MONO "[emitter a]\nsound = flat\nloop = yes\n";
    stage_open(scene);
    stage_send(0, "/emitter/a/gain 0.5");
    g_autofree char *text = saved(scene, "");
    stage_write_scene(text);
    stage_send(0.1, "/emitter/a/gain 0.25");
    stage_send(0.2, "/server/saved");
    assert_near(stage_gain(0.6), 0.25, 1e-6);
    stage_send(0.7, "/server/revert /emitter/a/gain");
    assert_near(stage_gain(1.1), 0.5, 1e-5);
}

// Saves what `before` has set, while `meanwhile` comes between the list of changes and the reload.
static void save_amid(const char *scene, const char *before, const char *meanwhile)
{
    stage_open(scene);
    stage_send(0, "%s", before);
    g_autofree char *text = saved(scene, "/emitter/kept /geometry/kept");
    stage_write_scene(text);
    stage_send(0.1, "%s", meanwhile);
    stage_send(0.2, "/server/saved");
}

static void a_revert_during_a_save_is_kept(void **state)
{
    (void)state;
    const char *scene = MONO "[emitter a]\nsound = flat\nloop = yes\ngain = 0.8\n"
                             "[param p]\ndefault = 2\n";
    save_amid(scene, "/emitter/a/gain 0.5 | /bus/master/gain 0.5 | /param/p 7",
              "/server/revert /emitter/a/gain | /server/revert /bus/*/* | /server/revert /param/p");
    assert_near(stage_gain(0.6), 0.8, 1e-6);
    assert_near(stage_ask(0.7, "/param/p"), 2, 1e-6);
    stage_send(0.7,
               "/server/revert /emitter/a/* | /server/revert /bus/*/* | /server/revert /param/p");
    assert_near(stage_gain(1.1), 0.25, 1e-5);
    assert_near(stage_ask(1.2, "/param/p"), 7, 1e-6);

    save_amid(scene, "/emitter/a/gain 0.5", "/server/reset");
    assert_near(stage_gain(0.6), 0.8, 1e-6);
    // One that came earlier leaves nothing behind.
    save_amid(scene, "/param/p 5 | /server/revert /param/p | /param/p 7", "/server/sync");
    stage_send(0.3, "/server/revert /param/p");
    assert_near(stage_ask(0.7, "/param/p"), 7, 1e-6);
}

static void a_shape_sent_during_a_save_is_kept(void **state)
{
    (void)state;
    const char *scene = MONO "[geometry a]\nbox = 1 0 0 1 1 1\n";
    save_amid(scene, "/geometry/a/box 2 0 0 1 1 1 | /geometry/kept/box 3 0 0 1 1 1",
              "/geometry/a/box 4 0 0 1 1 1 | /geometry/kept/box 5 0 0 1 1 1 | "
              "/geometry/kept/position 6 0 0");
    assert_near(stage_ask(0.3, "/geometry/a/box"), 4, 0);
    assert_near(stage_ask(0.3, "/geometry/kept/box"), 5, 0);
    assert_near(stage_ask(0.3, "/geometry/kept/position"), 6, 0);
    stage_send(0.4, "/server/reset");
    assert_near(stage_ask(0.5, "/geometry/a/box"), 2, 0);
    assert_near(stage_ask(0.5, "/geometry/kept/box"), 3, 0);

    save_amid(scene, "/geometry/a/box 2 0 0 1 1 1", "/server/revert /geometry/a/box");
    assert_near(stage_ask(0.3, "/geometry/a/box"), 1, 0);
}

static void a_wildcard_s_key_with_no_default_changes_no_saved_spawn(void **state)
{
    (void)state;
    const char *scene = MONO "[bus quiet]\ngain = 0.1\n[bus world]\ngain = 0.5\n"
                             "[emitter a]\nsound = blip\ngain = 0\n[emitter *]\nbus = quiet\n";
    save_amid(scene, "/emitter/kept/spawn flat loop 1", "/server/sync");
    assert_near(stage_gain(0.6), 1, 1e-5);
    save_amid(scene, "/emitter/kept/spawn flat 0 0 -1 loop 1", "/server/sync");
    assert_near(stage_gain(0.6), 0.5, 1e-3);

    // No line of a scene says that an emitter has no position.
    scene = MONO "[emitter a]\nsound = blip\ngain = 0\n[emitter *]\nposition = 0 0 -9\n";
    stage_open(scene);
    stage_send(0, "/emitter/kept/spawn flat loop 1");
    g_autofree char *text = saved(scene, "/emitter/kept");
    stage_write_scene(text);
    assert_contains(stage_refuse(0.2, "/server/saved"), "[emitter kept] a position");
    assert_near(stage_gain(0.6), 1, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spawned_emitter_plays_on_when_it_is_saved),
        cmocka_unit_test(values_are_written_in_the_file_s_own_way),
        cmocka_unit_test(line_ends_and_marks_are_kept),
        cmocka_unit_test(only_tuning_is_saved),
        cmocka_unit_test(saving_leaves_a_fade_on_its_way),
        cmocka_unit_test(a_key_goes_back_to_the_scene_s_value),
        cmocka_unit_test(each_example_sounds_the_same_once_it_is_saved),
        cmocka_unit_test(a_line_that_a_wildcard_shares_is_left_as_it_is),
        cmocka_unit_test(a_new_section_keeps_its_values_from_a_wildcard),
        cmocka_unit_test(a_change_during_a_save_is_kept),
        cmocka_unit_test(a_revert_during_a_save_is_kept),
        cmocka_unit_test(a_shape_sent_during_a_save_is_kept),
        cmocka_unit_test(a_wildcard_s_key_with_no_default_changes_no_saved_spawn),
    };
    return stage_run_tests(tests);
}
