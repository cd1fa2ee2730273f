// What must hold whatever is sent and however the scene is edited. Both are drawn from the schema,
// so a new key is covered as soon as it has its row.

#include <string.h>

#include "protocol/schema/members.h"
#include "protocol/text/name.h"
#include "tests/support/stage.h"

enum { VOICES = 6, MESSAGES = 1500 };

static const char *const NAMES[KIND_COUNT][4] = {
    [KIND_ROOT] = {"attack_time", "release_time", "x", "x.level"},
    [KIND_SOUND] = {"hum44", "y", "blip", "x"},

    [KIND_MATERIAL] = {"wood", "glass", "carpet", "brick"},
    [KIND_LISTENER] = {"main", "main", "x", "y"},
    [KIND_OUTPUT] = {"main", "main", "x", "x"},
    [KIND_EFFECT] = {"x", "y", "z", "w"},
    [KIND_BUS] = {"x", "y", "world", "master"},
};

static char speaker[NAME_LENGTH_MAX + 1] = "x"; // the rig's first
static bool accepted[KIND_COUNT][KEY_COUNT];

static const char *some_name(Kind kind)
{
    if (kind == KIND_SPEAKER)
        return speaker;
    return NAMES[kind][0] ? NAMES[kind][random_below(4)] : random_below(2) ? "x" : "y";
}

static KeyId some_member(KeyId key)
{
    return KEYS[key].member_of ? member_find(key, some_name(KEYS[key].member_of)) : key;
}

static bool is_sendable(Kind kind, KeyId key)
{
    Access access = KEYS[key].access;
    // A plug-in need not be real-time, so its keys are left to the tests of plug-ins.
    return key_belongs(key, kind) && access != ACCESS_PRIVATE && access != ACCESS_EVENT &&
           key != KEY_PLUGIN_PORT && key != KEY_URI && key != KEY_PRESET;
}

// Mostly modest, and now and then at an end of its range.
static double some_number(const Key *key, int index)
{
    if (random_below(12) == 0)
        return random_below(2) ? key->min : key->max;
    double number = random_between(MAX(key->min, -4), MIN(key->max, MAX(key->min, 0) + 4));
    if (key->rule == RULE_RISING || key->rule == RULE_CONE)
        number = index == 1 ? MIN(key->max, number + 4) : MIN(number, 1);
    return key->type == TYPE_INTEGER   ? round(number)
           : key->rule == RULE_EXTENTS ? fabs(number)
                                       : number;
}

static void append_any_message(GString *text);

// Well formed, but of any numbers.
static void append_phrase(GString *text)
{
    static const char *const numbers[] = {"-", "-1",   "0",     "0",  "1",   "1",   "2",   "3",
                                          "4", "0.05", "-0.05", "28", "511", "1e9", "-1e9"};
    for (int record = random_below(8), is_first = true; record >= 0; record--, is_first = false) {
        bool is_part = random_below(4);
        g_string_append_printf(text, " %s %s",
                               is_first  ? "now"
                               : is_part ? "part"
                                         : "next",
                               some_name(KIND_SOUND));
        for (int i = is_first ? 10 : is_part ? 18 : 3; i > 0; i--)
            g_string_append_printf(text, " %s", numbers[random_below(G_N_ELEMENTS(numbers))]);
    }
}

static void append_value(GString *text, KeyId id)
{
    const Key *key = &KEYS[id];
    if (key->type == TYPE_NUMBERS || key->type == TYPE_INTEGER) {
        int count = random_below(2) ? key->fewest : MIN(key->most, id == KEY_TRIANGLES ? 18 : 12);
        for (int i = 0; i < MAX(count, 1); i++)
            g_string_append_printf(text, " %g", some_number(key, i));
    } else if (key->type == TYPE_BOOLEAN) {
        g_string_append_printf(text, " %d", random_below(2));
    } else if (key->type == TYPE_CHOICE) {
        int count = (int)g_strv_length((char **)key->choices);
        g_string_append_printf(text, " %s", key->choices[random_below(count)]);
    } else if (key->type == TYPE_NAME || key->type == TYPE_NAMES || key->type == TYPE_SPAWN) {
        g_string_append_printf(text, " %s",
                               some_name(key->type == TYPE_SPAWN ? KIND_SOUND : key->refers));
    } else if (key->type == TYPE_POINTS) {
        g_string_append_printf(text, " 0 %d step %g 0", -random_below(2), random_between(0, 1));
    } else if (key->type == TYPE_TEXT) {
        g_string_append(text, id == KEY_ADDRESS    ? " /sensor"
                              : id == KEY_SETTINGS ? " /emitter/x"
                              : id != KEY_REVERT   ? " /emitter/*/level"
                              : random_below(2)    ? " /emitter/*/*"
                                                   : " /bus/*/*");
    } else if (key->type == TYPE_AT) {
        g_string_append(text, random_below(3) ? " 0.02 " : " beat ");
        append_any_message(text);
    } else if (id == KEY_PERFORMANCE) {
        append_phrase(text);
    } else if (id == KEY_UNDERWAY && random_below(2)) {
        g_string_append(text, random_below(2) ? " position 1 2 3 0.1" : " path 2");
    } else if (id == KEY_UNDERWAY) {
        g_string_append(text, strstr(text->str, "/param/")    ? " value 2 1 0.5"
                              : strstr(text->str, "/effect/") ? " mix 0 1 0.5"
                                                              : " gain 2 1 0.5");
    }
}

static KeyId some_property(Kind kind)
{
    for (int tries = 0; tries < 1000; tries++) {
        KeyId key = random_below(KEY_COUNT);
        if (key_belongs(key, kind) && KEYS[key].access == ACCESS_PROPERTY && key != KEY_SOUND)
            return key;
    }
    return KEY_COUNT;
}

static void append_message(GString *text, Kind kind, KeyId id)
{
    const Key *key = &KEYS[id];
    bool is_wild = key->type != TYPE_SPAWN && random_below(3) == 0;
    schema_append_address(text, kind,
                          !kind_is_named(kind) ? NULL
                          : is_wild            ? "*"
                                               : some_name(kind),
                          some_member(id));
    if (key->access == ACCESS_READING || key->access == ACCESS_SCENE)
        return;
    append_value(text, id);
    if (key->timing == TIMING_JOINT)
        g_string_append_printf(text, " %s", JOINTS[random_below(3)]);
    else if (key->timing != TIMING_NONE && random_below(2))
        g_string_append_printf(text, " %g", random_between(0, 0.2));
    for (int i = key->type == TYPE_SPAWN ? random_below(4) : 0; i > 0; i--) {
        KeyId more = some_property(kind == KIND_AMBIENCE ? kind : KIND_EMITTER);
        g_string_append_printf(text, " %s", KEYS[some_member(more)].name);
        append_value(text, more);
    }
}

// Verbs are few among the keys, and are what makes the rest heard.
static void draw_key(Kind *kind, KeyId *key)
{
    bool wants_verb = random_below(3) == 0;
    do {
        *kind = random_below(KIND_COUNT);
        *key = random_below(KEY_COUNT);
    } while (!is_sendable(*kind, *key) || (wants_verb && KEYS[*key].access != ACCESS_VERB));
}

static void append_any_message(GString *text)
{
    Kind kind;
    KeyId key;
    do
        draw_key(&kind, &key);
    while (key == KEY_RELOAD);
    append_message(text, kind, key);
}

static const char *const SECTIONS[] = {
    "[sound x]\nfile = hum.wav\nfile = noise1.wav\n",
    "[sound y]\nsounds = pair z x\n",
    "[sound z]\nsounds = blip hum44\norder = together\nmarker = 0.01 here\n",
    "[sound hum44]\nloop = yes\ngain = 16\n",
    "[emitter x]\nsound = hum44\n",
    "[emitter y]\nsound = pair\n",
    "[ambience x]\nsound = pair\n",
    "[scatter x]\nsound = blip\n",
    "[listener x]\n",
    "[listener y]\n",
    "[reverb x]\n",
    "[reverb y]\n",
    "[emitter N]\nsound = hum44\n", // for /adm/obj/N
    "[path x]\npoints = 0 0 -2, 3 1 0, -1 0 2\n",
    "[path y]\npoints = 1 0 0, 0 0 1, -1 0 0\nclosed = yes\nshape = smooth\n",
    "[tag x]\n",
    "[param x]\n",
    "[effect x]\ntype = compressor\n",
    "[effect y]\ntype = delay\n",
    "[effect z]\ntype = peak\n",
    "[effect w]\ntype = convolution\nfile = blip.wav\n",
    "[bus x]\n",
    "[bus y]\nparent = world\n",
    "[curve x]\ninput = x\npoints = 0 0, 1 -1\n",
    "[curve y]\ninput = release_time\npoints = 0 0, 0.1 -1\n",
    "[cue x]\ndo = /play blip\ndo = /at beat /cue/x\n",
    "[geometry x]\nfile = wall.obj\n",
    "[geometry y]\nbox = 0 0 0 12 10 11\n",
    "[acoustics]\n",
    "[detector y]\nmatch = wall\n",
};

static bool has_error(const char *faults)
{
    g_auto(GStrv) lines = g_strsplit(faults, "\n", -1);
    for (char **line = lines; *line; line++)
        if (!strstr(*line, ": warning: "))
            return true;
    return false;
}

// Most of those sections, each with one more key.
static char *invent_scene(const char *rig)
{
    GString *text = g_string_new(NULL);
    do {
        g_string_printf(text, "[server]\nvoices = %d\n%s", VOICES, rig);
        for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
            Kind kind;
            g_autofree char *word = g_strndup(SECTIONS[i] + 1, strcspn(SECTIONS[i] + 1, " ]"));
            assert_true(schema_find_kind(word, true, &kind, NULL));
            if (random_below(5) == 0)
                continue;
            g_string_append(text, SECTIONS[i]);
            KeyId key = some_property(kind);
            if (key == KEY_COUNT || random_below(2))
                continue;
            g_string_append_printf(text, "%s =", KEYS[some_member(key)].name);
            append_value(text, key);
            g_string_append_c(text, '\n');
        }
    } while (has_error(stage_faults(text->str)));
    return g_string_free(text, FALSE);
}

static double send_anything(const char *rig, char **scene)
{
    double now = 0;
    for (int i = 0; i < MESSAGES; i++) {
        now += random_below(2) ? random_between(0, 0.004) : 0;
        Kind kind;
        KeyId key;
        draw_key(&kind, &key);
        if (key == KEY_RELOAD) {
            g_free(*scene);
            *scene = invent_scene(rig);
        }
        g_autoptr(GString) text = g_string_new(NULL);
        append_message(text, kind, key);
        if (key != KEY_RELOAD && random_below(8) == 0)
            append_any_message(g_string_append(text, " | "));
        accepted[kind][key] |= !*stage_try(now, "%s", text->str);
    }
    return now;
}

static double check_one_run(const char *rig)
{
    g_autofree char *scene = invent_scene(rig);
    stage_open_with(scene,
                    (StageOptions){.seed = random_below(1000), .period = 1 + random_below(600)});
    stage_send(0, "/speaker/*/gain");
    g_auto(GStrv) parts = g_strsplit(stage_replies(), "/", 4);
    g_strlcpy(speaker, parts[2], sizeof speaker);
    double end = send_anything(rig, &scene) + 0.2, loudest = 0;
    stage_try(end, "/server/sync all");

    g_auto(GStrv) dump = stage_dump(end);

    // Every voice must be there to be had again.
    stage_send(end, "/server/panic");
    assert_near(stage_ask(end + 0.03, "/status/emitters"), 0, 0);
    g_autofree char *empty = g_strdup_printf("[server]\nvoices = %d\n%s", VOICES, rig);
    stage_write_scene(empty);

    stage_send(end + 0.03, "/server/reload | /server/reset");
    for (int i = 0; i < VOICES; i++)
        stage_send(end + 0.06, "/play pair");
    assert_near(stage_ask(end + 0.06, "/status/voices"), VOICES, 0);

    for (int channel = 0; channel < stage_channels(); channel++) {
        assert_between(stage_rms(channel, 0, end + 0.1), 0, 1);
        loudest = fmax(loudest, stage_peak(channel, 0, end + 0.1));
    }
    stage_restore(scene, dump);
    return loudest;
}

static void nothing_passes_the_ceiling_leaks_a_voice_or_spoils_a_dump(void **state)
{
    (void)state;
    double loudest = 0;
    for (int i = 0; i < random_rounds() * STAGE_RIGS; i++) {
        g_autofree char *first = stage_rig(i % STAGE_RIGS);
        g_autofree char *rig = g_strconcat(first, i % 3 ? "[output x]\n" : "", NULL);
        loudest = fmax(loudest, check_one_run(rig));
    }
    assert_between(loudest, 0.8, pow(10, -1.0 / 20) + 1e-6);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        for (KeyId key = 0; key < KEY_COUNT; key++)
            if (is_sendable(kind, key) && !accepted[kind][key])
                fail_msg("`%s` of %s was never tried", KEYS[key].name, KINDS[kind].name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_passes_the_ceiling_leaks_a_voice_or_spoils_a_dump),
    };
    return stage_run_tests(tests);
}
