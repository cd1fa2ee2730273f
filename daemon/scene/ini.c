#include "daemon/scene/ini.h"

#include <ini.h>
#include <string.h>

#include "daemon/scene/advice.h"
#include "daemon/scene/wildcards.h"
#include "protocol/osc/pattern.h"
#include "protocol/schema/members.h"
#include "protocol/text/ini_line.h"
#include "protocol/text/lines.h"
#include "protocol/text/name.h"

typedef struct {
    Scene *scene;
    Faults *faults;
    Lines lines;
    char *line; // given to inih, which has not yet found a key in it
    Section *section;
    bool has_header; // if `section` is NULL, that header was bad, and has been reported
    bool has_wildcard;
} Reader;

static bool check_output_name(const char *name, GError **error)
{
    // A port that JACK refuses would silence every output.
    enum { OUTPUT_NAME_MAX = 128 };
    if (name_equal(name, "in") || name_equal(name, "out"))
        return refuse(error, "the ports %s_1 and so on are taken; give the output another name",
                      name);
    if (name_equal(name, "all"))
        return refuse(error, "`--output all` means every output; give this one another name");
    return strlen(name) <= OUTPUT_NAME_MAX ||
           refuse(error, "an output's name is part of its ports', so it may have at most %d bytes",
                  OUTPUT_NAME_MAX);
}

static bool check_section_name(Kind kind, char *name, GError **error)
{
    if (!kind_is_named(kind))
        return !*name || refuse(error, "[%s] takes no name", KINDS[kind].name);
    if (!*name)
        return KINDS[kind].has_main ||
               refuse(error, "this section needs a name, as in [%s NAME]", KINDS[kind].name);
    KeyId key;
    if (KINDS[kind].has_main && schema_find_key(kind, name, false, &key, NULL))
        return refuse(error, "\"%s\" is a key of [%s], so it cannot be the name of one", name,
                      KINDS[kind].name);
    if (kind == KIND_OUTPUT && !check_output_name(name, error))
        return false;
    if (kind == KIND_SOUND)
        g_strdelimit(name, "\\", '/');
    name_normalise(name);
    return name_check(name, kind == KIND_SOUND, error);
}

static bool open_section(Reader *reader, char *header, GError **error)
{
    char *end = strrchr(header, ']');
    if (!end || end[1])
        return refuse(error, "a section header is alone on its line, as in [sound NAME]");
    *end = '\0';
    char *word = g_strchug(header + 1), *name = word + strcspn(word, " \t");
    if (*name)
        *name++ = '\0';
    name = ini_unquote(name);
    Kind kind;
    if (!schema_find_kind(word, true, &kind, error))
        return false;
    // A sound is named after its file, which may have any character.
    reader->has_wildcard = kind_is_named(kind) && kind != KIND_SOUND && pattern_has_wildcard(name);
    if (reader->has_wildcard) {
        if ((reader->section = wildcards_add(reader->scene, kind, name, error)))
            reader->section->line = reader->lines.number;
        return reader->section;
    }
    if (!check_section_name(kind, name, error))
        return false;

    Section *section = scene_find(reader->scene, kind, *name ? name : NULL);
    if (section && section->line && *name && !(KINDS[kind].has_main && section->index == 0))
        return refuse(error, "[%s %s] is already at line %d; give this one another name",
                      KINDS[kind].name, name, section->line);
    if (!section && (int)reader->scene->sections[kind]->len == KINDS[kind].most)
        return refuse(error, "there may be at most %d of [%s]", KINDS[kind].most, KINDS[kind].name);
    reader->section = section ? section : scene_add(reader->scene, kind, name, 0);
    reader->section->line = reader->lines.number;
    return true;
}

static char *read_line(char *buffer, int size, void *context)
{
    Reader *reader = context;
    if (reader->line)
        faults_error(reader->faults, reader->lines.number,
                     "\"%.60s\" is neither KEY = VALUE nor a [section]", reader->line);
    reader->line = NULL;
    char *line = faults_are_many(reader->faults) ? NULL : lines_next(&reader->lines);
    if (!line)
        return NULL;
    // Where files have been joined, each may begin with one.
    line += g_str_has_prefix(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    line[ini_comment_start(line)] = '\0';
    g_strstrip(line);
    if (*line == '[') {
        GError *error = NULL;
        reader->section = NULL;
        reader->has_header = true;
        if (!open_section(reader, line, &error))
            faults_take(reader->faults, reader->lines.number, "", &error);
    } else if (*line) {
        reader->line = line;
    }
    // After a full buffer, inih 59 reads on to skip the rest of the line, and so skips the next
    // ones.
    g_strlcpy(buffer, reader->line ? line : "", size - 1);
    return buffer;
}

static bool check_is_new(const Section *section, KeyId key, GError **error)
{
    for (guint i = 0; i < section->settings->len; i++) {
        const Setting *other = section->settings->pdata[i];
        if (other->key == key && KEYS[key].is_repeated)
            return true;
        if (key_family(other->key) == key_family(key))
            return refuse(error, "line %d has already set %s; keep one of the two", other->line,
                          KEYS[other->key].name);
    }
    return true;
}

static void add_setting(Reader *reader, KeyId key, char *value)
{
    GError *error = NULL;
    Setting *setting = NULL;
    scene_advise_on_text(key, value, reader->lines.number, reader->faults);
    if (check_is_new(reader->section, key, &error) &&
        (!reader->has_wildcard || wildcards_check_key(key, &error)))
        setting = setting_parse(key, &TEXT_ATOM(ini_unquote(value)), 1, FROM_SCENE, &error);
    if (!setting) {
        faults_take(reader->faults, reader->lines.number, KEYS[key].name, &error);
        reader->section->has_fault = true;
        return;
    }
    setting->line = reader->lines.number;
    setting->is_shared = reader->has_wildcard;
    g_ptr_array_add(reader->section->settings, setting);
}

static int take_pair(void *context, const char *section, const char *name, const char *value)
{
    (void)section;
    (void)value;
    Reader *reader = context;
    char *line = g_steal_pointer(&reader->line);
    GError *error = NULL;
    KeyId key;
    if (!reader->section) {
        if (!reader->has_header)
            faults_error(reader->faults, reader->lines.number,
                         "\"%s\" comes before any section, such as [sound NAME]", name);
    } else if (member_or_key_find(reader->section->kind, name, true, &key, &error)) {
        add_setting(reader, key, line + strcspn(line, INI_EQUALS) + 1);
    } else {
        faults_take(reader->faults, reader->lines.number, "", &error);
        reader->section->has_fault = true;
    }
    return 1;
}

void scene_parse_text(Scene *scene, const char *text, Faults *faults)
{
    Reader reader = {.scene = scene, .faults = faults, .lines = lines_of(g_string_new(text))};
    scene->text = g_strdup(text);
    scene->checksum = ini_checksum(text);
    ini_parse_stream(read_line, &reader, take_pair, &reader);
    lines_close(&reader.lines);
}

bool scene_parse_ini(Scene *scene, const char *path, Faults *faults)
{
    Lines lines;
    GError *error = NULL;
    if (!lines_open(&lines, path, SCENE_MEGABYTES_MAX, &error)) {
        faults_take(faults, 0, "", &error);
        return false;
    }
    scene_parse_text(scene, lines.text->str, faults);
    lines_close(&lines);
    return true;
}
