#include "tests/support/drawing.h"

#include <string.h>

#include "protocol/schema/members.h"
#include "protocol/text/name.h"
#include "tests/support/stage.h"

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

void draw_for_open_stage(void)
{
    stage_send(0, "/speaker/*/gain");
    g_auto(GStrv) parts = g_strsplit(stage_replies(), "/", 4);
    g_strlcpy(speaker, parts[2], sizeof speaker);
}

static const char *some_name(Kind kind)
{
    if (kind == KIND_SPEAKER)
        return speaker;
    return NAMES[kind][0] ? NAMES[kind][random_below(4)] : random_below(2) ? "x" : "y";
}

KeyId draw_member(KeyId key)
{
    return KEYS[key].member_of ? member_find(key, some_name(KEYS[key].member_of)) : key;
}

bool can_be_drawn(Kind kind, KeyId key)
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

void draw_value(GString *text, KeyId id)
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
        draw_any_message(text);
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

KeyId draw_property(Kind kind)
{
    for (int tries = 0; tries < 1000; tries++) {
        KeyId key = random_below(KEY_COUNT);
        if (key_belongs(key, kind) && KEYS[key].access == ACCESS_PROPERTY && key != KEY_SOUND)
            return key;
    }
    return KEY_COUNT;
}

void draw_message(GString *text, Kind kind, KeyId id)
{
    const Key *key = &KEYS[id];
    bool is_wild = key->type != TYPE_SPAWN && random_below(3) == 0;
    schema_append_address(text, kind,
                          !kind_is_named(kind) ? NULL
                          : is_wild            ? "*"
                                               : some_name(kind),
                          draw_member(id));
    if (key->access == ACCESS_READING || key->access == ACCESS_SCENE)
        return;
    draw_value(text, id);
    if (key->timing == TIMING_JOINT)
        g_string_append_printf(text, " %s", JOINTS[random_below(3)]);
    else if (key->timing != TIMING_NONE && random_below(2))
        g_string_append_printf(text, " %g", random_between(0, 0.2));
    for (int i = key->type == TYPE_SPAWN ? random_below(4) : 0; i > 0; i--) {
        KeyId more = draw_property(kind == KIND_AMBIENCE ? kind : KIND_EMITTER);
        g_string_append_printf(text, " %s", KEYS[draw_member(more)].name);
        draw_value(text, more);
    }
}

// Verbs are few among the keys, and are what makes the rest heard.
void draw_key(Kind *kind, KeyId *key)
{
    bool wants_verb = random_below(3) == 0;
    do {
        *kind = random_below(KIND_COUNT);
        *key = random_below(KEY_COUNT);
    } while (!can_be_drawn(*kind, *key) || (wants_verb && KEYS[*key].access != ACCESS_VERB));
}

void draw_any_message(GString *text)
{
    Kind kind;
    KeyId key;
    do
        draw_key(&kind, &key);
    while (key == KEY_RELOAD || key == KEY_SAVED);
    draw_message(text, kind, key);
}
