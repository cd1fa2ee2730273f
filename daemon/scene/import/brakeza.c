#include "daemon/scene/import/brakeza.h"

#include <string.h>

#include "protocol/schema/schema.h"
#include "protocol/text/name.h"
#include "protocol/text/printable.h"

enum { SOUND3D_TYPE = 13, FULL_VOLUME = 128 };
enum { NAME_CHARACTERS_MAX = 60 }; // of 4 bytes at most, which leaves room for a number
static const double RADIUS_MIN = 0.001, EDGE_PARTS = 1000;

static const char PREFACE[] =
    "# Imported from Brakeza3D: a sound and an emitter for each Sound3D object.\n"
    "# Brakeza finds files from its executable, and earfield from this scene. So save the scene\n"
    "# beside that executable, or change the paths. Coordinates are as they were.\n";

typedef struct {
    const char *name, *file;
    double position[3], inner, outer, volume;
    bool loops, is_enabled;
} Sound3D;

typedef struct {
    GString *scene;
    GString *place;    // of the value being visited, as in .objects[3]
    GHashTable *names; // those taken, each with the last number tried after it
    GStringChunk *spellings;
} Import;

static bool read_position(const json_t *object, double position[3], GError **error)
{
    const json_t *value = json_object_get(object, "position");
    if (value && !json_is_object(value))
        return refuse(error, "\"position\" must be an object with x, y and z");
    return read_number(value, "x", &position[0], error) &&
           read_number(value, "y", &position[1], error) &&
           read_number(value, "z", &position[2], error);
}

static bool check_file(const char *file, GError **error)
{
    if (!file || !*file)
        return refuse(error, "\"sourceFile\" must be the path of a sound file");
    g_autofree char *printable = make_printable(g_strdup(file));
    return (!strchr(file, '"') && !strcmp(file, printable)) ||
           refuse(error, "\"sourceFile\" holds a double quote or a control character, which a "
                         "scene cannot; rename the file, and write a backslash as \\\\");
}

static bool read_sound(const json_t *object, Sound3D *sound, GError **error)
{
    *sound = (Sound3D){.name = json_string_value(json_object_get(object, "name")),
                       .file = json_string_value(json_object_get(object, "sourceFile")),
                       .inner = 15,
                       .outer = 60,
                       .volume = FULL_VOLUME,
                       .loops = true,
                       .is_enabled = true};
    return check_file(sound->file, error) && read_position(object, sound->position, error) &&
           read_number(object, "innerRadius", &sound->inner, error) &&
           read_number(object, "outerRadius", &sound->outer, error) &&
           read_number(object, "baseVolume", &sound->volume, error) &&
           read_flag(object, "loop", &sound->loops, error) &&
           read_flag(object, "enabled", &sound->is_enabled, error);
}

// Leaves out whatever has a meaning in an address, a scene or a score.
static char *make_valid_name(const char *wanted)
{
    if (!wanted || !*wanted)
        return g_strdup("sound");
    char *name = g_utf8_substring(wanted, 0, MIN(g_utf8_strlen(wanted, -1), NAME_CHARACTERS_MAX));
    g_strdelimit(make_printable(name), " /*?[]{}\\\"#;,", '_');
    name_normalise(name);
    return name;
}

static const char *take_name(Import *import, const char *wanted)
{
    g_autofree char *base = make_valid_name(wanted), *name = g_strdup(base);
    int number = GPOINTER_TO_INT(g_hash_table_lookup(import->names, base));
    while (g_hash_table_contains(import->names, name)) {
        g_free(name);
        name = g_strdup_printf("%s_%d", base, ++number);
    }
    char *kept = g_string_chunk_insert(import->spellings, name);
    g_hash_table_insert(import->names, kept, GINT_TO_POINTER(1));
    if (number)
        g_hash_table_insert(import->names, g_string_chunk_insert(import->spellings, base),
                            GINT_TO_POINTER(number));
    return kept;
}

static void append_radii(GString *scene, const Sound3D *sound)
{
    double inner = CLAMP(sound->inner, RADIUS_MIN, KEYS[KEY_MAX_DISTANCE].max / 2);
    double outer = sound->outer > inner ? sound->outer : inner + inner / EDGE_PARTS;
    if (sound->inner < RADIUS_MIN)
        g_string_append(scene, "# innerRadius was 0 or nearly; min_distance must be above 0.\n");
    append_numbers(scene, "min_distance", &inner, 1);
    if (sound->outer <= inner)
        g_string_append(scene, "# outerRadius was not above innerRadius, so the edge is sharp.\n");
    append_numbers(scene, "max_distance", &outer, 1);
}

static void append_sound(GString *scene, const char *name, const Sound3D *sound)
{
    g_autofree char *file = g_strdelimit(g_strdup(sound->file), "\\", '/');
    double gain = CLAMP(sound->volume, 0, FULL_VOLUME) / FULL_VOLUME;
    g_string_append_printf(scene, "[sound %s]\nfile = \"%s\"\nloop = %s\n", name, file,
                           sound->loops ? "yes" : "no");
    append_numbers(scene, "gain", &gain, 1);
    g_string_append(scene, "rolloff = linear\n");
    append_radii(scene, sound);
}

static void append_emitter(GString *scene, const char *name, const Sound3D *sound)
{
    const char *mark = sound->is_enabled ? "" : "# ";
    if (!sound->is_enabled)
        g_string_append(scene, "# Disabled in Brakeza. Uncomment it to hear it from the start.\n");
    g_string_append_printf(scene, "%s[emitter %s]\n%ssound = %s\n%s", mark, name, mark, name, mark);
    append_numbers(scene, "position", sound->position, 3);
}

static bool import_object(Import *import, const json_t *object, GError **error)
{
    Sound3D sound;
    if (!read_sound(object, &sound, error)) {
        g_prefix_error(error, "%s (%.80s): ", import->place->len ? import->place->str : ".",
                       sound.name ? sound.name : "no name");
        return false;
    }
    const char *name = take_name(import, sound.name);
    g_string_append_c(import->scene, '\n');
    if (sound.name && strcmp(name, sound.name) != 0) {
        g_autofree char *original = make_printable(g_strdup(sound.name));
        g_string_append_printf(import->scene, "# Its name was \"%s\".\n", original);
    }
    append_sound(import->scene, name, &sound);
    append_emitter(g_string_append_c(import->scene, '\n'), name, &sound);
    return true;
}

// jansson limits the depth.
static bool visit(Import *import, json_t *value, GError **error)
{
    if (json_number_value(json_object_get(value, "type")) == SOUND3D_TYPE &&
        !import_object(import, value, error))
        return false;
    size_t length = import->place->len;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        g_string_append_printf(g_string_truncate(import->place, length), ".%.80s",
                               json_object_iter_key(at));
        if (!visit(import, json_object_iter_value(at), error))
            return false;
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_string_append_printf(g_string_truncate(import->place, length), "[%zu]", i);
        if (!visit(import, json_array_get(value, i), error))
            return false;
    }
    return true;
}

bool brakeza_import(json_t *root, GString *scene, GError **error)
{
    g_autoptr(GString) place = g_string_new(NULL);
    g_autoptr(GHashTable) names = name_table_new(NULL);
    g_autoptr(GStringChunk) spellings = g_string_chunk_new(4096);
    if (!visit(&(Import){g_string_append(scene, PREFACE), place, names, spellings}, root, error))
        return false;
    return g_hash_table_size(names) ||
           refuse(error,
                  "it has no Sound3D objects (\"type\": %d) and no \"LoudspeakerLayout\"; is it a "
                  "Brakeza3D scene or an IEM layout?",
                  SOUND3D_TYPE);
}
