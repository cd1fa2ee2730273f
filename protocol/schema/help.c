#include "protocol/schema/help.h"

#include <string.h>

#include "protocol/text/name.h"

enum { WIDTH = 79 };

static const char *const ACCESS_NOTES[] = {
    [ACCESS_PROPERTY] = "",
    [ACCESS_LIVE] = "not in scenes",
    [ACCESS_SCENE] = "set in the scene",
    [ACCESS_PRIVATE] = "scene only",
    [ACCESS_READING] = "read-only",
    [ACCESS_VERB] = "verb",
    [ACCESS_EVENT] = "sent by the server",
};

// Continues a line that has reached `column`.
static void print_wrapped(FILE *out, const char *text, int column, int indent)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        if (column > indent && column + 1 + (int)strlen(*word) > WIDTH)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        column += fprintf(out, "%s%s", column > indent ? " " : "", *word);
    }
    fputc('\n', out);
}

void help_print_summary(FILE *out)
{
    fputs("Key K of scene section [KIND NAME] is the OSC address /KIND/NAME/K.\n"
          "`earfield help KIND` explains one kind's keys.\n\n",
          out);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        g_autoptr(GString) keys = g_string_new(NULL);
        for (KeyId key = 0; key < KEY_COUNT; key++)
            if (key_is_offered(key, kind) && *KEYS[key].name)
                g_string_append_printf(keys, "%s%s", keys->len ? " " : "", KEYS[key].name);
        g_autofree char *folder = g_strconcat(kind == KIND_ROOT ? "" : "/", KINDS[kind].name,
                                              KINDS[kind].has_main  ? "/[NAME/]"
                                              : kind_is_named(kind) ? "/NAME/"
                                                                    : "/",
                                              NULL);
        int column = fprintf(out, "  %-18s", folder);
        print_wrapped(out, keys->str, column, column);
    }
}

// Range, unit, default and access, as far as the key has them.
static char *describe_limits(const Key *key)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *range =
        key->max < 1e6 ? g_strdup_printf("%g to %g", key->min, key->max)
        : key->min >= 0
            ? g_strdup_printf("%s %g", key->rule == RULE_ABOVE_ZERO ? "above" : "from", key->min)
            : NULL;
    g_autofree char *initial = g_strdup_printf("default %s%s", key->initial ? key->initial : "",
                                               key->is_distance ? " m" : "");
    const char *parts[] = {key->max > key->min ? range : NULL, key->unit,
                           key->initial ? initial : NULL, ACCESS_NOTES[key->access]};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i] && *parts[i])
            g_strv_builder_add(builder, parts[i]);
    g_auto(GStrv) kept = g_strv_builder_end(builder);
    return g_strjoinv(", ", kept);
}

static char *describe_message(Kind kind, KeyId key)
{
    GString *line = g_string_new(NULL);
    g_autofree char *usage = schema_usage(key, false);
    schema_append_address(line, kind, "NAME", key);
    g_string_append_printf(line, "%s%s", *usage ? " " : "", usage);
    return g_string_free(line, FALSE);
}

static void print_kind(FILE *out, Kind kind)
{
    fprintf(out, "%s\n\n", KINDS[kind].help);
    for (KeyId key = 0; key < KEY_COUNT; key++) {
        if (!key_is_offered(key, kind))
            continue;
        g_autofree char *message = describe_message(kind, key);
        g_autofree char *limits = describe_limits(&KEYS[key]);
        g_autofree char *text =
            g_strconcat(KEYS[key].help, *limits ? " (" : NULL, limits, ")", NULL);
        fprintf(out, "  %s\n      ", message);
        print_wrapped(out, text, 6, 6);
    }
}

// What sounds have, emitters, ambiences and scatters have too; the reference says it once.
static bool is_inherited(KeyId key, Kind kind)
{
    return key_belongs(key, KIND_SOUND) &&
           (kind == KIND_EMITTER || kind == KIND_AMBIENCE || kind == KIND_SCATTER);
}

static void print_reference_section(FILE *out, Kind kind)
{
    const KindInfo *info = &KINDS[kind];
    fprintf(out, "\n## %s\n\n%s", kind == KIND_ROOT ? "Top level" : info->name, info->help);
    if (kind_is_named(kind))
        fprintf(out, " There may be %d.", info->most);
    fputs("\n\n| message | values | meaning |\n|---|---|---|\n", out);
    g_autoptr(GString) inherited = g_string_new(NULL);
    for (KeyId key = 0; key < KEY_COUNT; key++) {
        if (key_is_offered(key, kind) && is_inherited(key, kind)) {
            g_string_append_printf(inherited, "%s`%s`", inherited->len ? ", " : "", KEYS[key].name);
        } else if (key_is_offered(key, kind)) {
            g_autofree char *message = describe_message(kind, key);
            g_autofree char *limits = describe_limits(&KEYS[key]);
            g_autoptr(GString) cell = g_string_new(message);
            g_string_replace(cell, "|", "\\|", 0);
            fprintf(out, "| `%s` | %s | %s |\n", cell->str, limits, KEYS[key].help);
        }
    }
    if (inherited->len)
        fprintf(out, "\nIt may override these keys of its [sound](#sound): %s.\n", inherited->str);
}

bool help_print_topic(FILE *out, const char *topic, GError **error)
{
    Kind kind = KIND_ROOT;
    KeyId key;
    if (name_equal(topic, "reference")) {
        fputs("# Reference\n\n"
              "Each row is an OSC message, such as `/emitter/torch/db -6 2`. Most are also keys\n"
              "of a scene: that one is `db = -6` under `[emitter torch]`. A last `[SECONDS]` is\n"
              "the time that the change takes, which a scene leaves out. A *verb* does something\n"
              "once, and has no value to ask for. *Units* are the scene's, and metres by default.\n"
              "\n"
              "[Words](words.md) explains the terms. `earfield help KIND` prints one section of\n"
              "this page, and `make docs` writes all of it from the schema.\n",
              out);
        for (kind = 0; kind < KIND_COUNT; kind++)
            print_reference_section(out, kind);
        return true;
    }
    if (!schema_find_key(KIND_ROOT, topic, false, &key, NULL) &&
        !schema_find_kind(topic, false, &kind, error))
        return false;
    print_kind(out, kind);
    return true;
}
