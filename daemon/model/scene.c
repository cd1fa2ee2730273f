#include "daemon/model/scene.h"

#include <string.h>

#include "protocol/text/name.h"

static void free_section(gpointer data)
{
    Section *section = data;
    g_free(section->name);
    g_ptr_array_unref(section->settings);
    g_free(section);
}

Scene *scene_new(const char *path)
{
    Scene *scene = g_atomic_rc_box_new0(Scene);
    scene->path = g_strdup(path);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        scene->sections[kind] = g_ptr_array_new_with_free_func(free_section);
        scene->by_name[kind] = name_table_new(NULL);
        if (!kind_is_named(kind))
            scene_add(scene, kind, NULL, 0);
    }
    scene_add(scene, KIND_BUS, "master", 0);
    scene_add(scene, KIND_BUS, "world", 0);
    return scene;
}

static void clear_scene(gpointer data)
{
    Scene *scene = data;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        g_hash_table_unref(scene->by_name[kind]);
        g_ptr_array_unref(scene->sections[kind]);
    }
    g_clear_pointer(&scene->listing.folders, g_ptr_array_unref);
    g_free(scene->path);
    g_free(scene->text);
    g_free(scene->checksum);
}

Scene *scene_ref(const Scene *scene)
{
    return g_atomic_rc_box_acquire((Scene *)scene);
}

void scene_free(Scene *scene)
{
    g_atomic_rc_box_release_full(scene, clear_scene);
}

bool scene_is_blank(const Scene *scene)
{
    return scene->text && !scene->text[strspn(scene->text, " \t\r\n")];
}

Section *scene_find(const Scene *scene, Kind kind, const char *name)
{
    return kind_is_named(kind) ? g_hash_table_lookup(scene->by_name[kind], name)
                               : scene->sections[kind]->pdata[0];
}

Section *scene_add(Scene *scene, Kind kind, const char *name, int line)
{
    Section *section = g_new(Section, 1);
    *section = (Section){kind, g_strdup(name), (int)scene->sections[kind]->len, line,
                         .settings = settings_new()};
    g_ptr_array_add(scene->sections[kind], section);
    if (name)
        g_hash_table_insert(scene->by_name[kind], section->name, section);
    return section;
}

const Setting *section_get(const Section *section, KeyId key)
{
    const Setting *own = settings_find(section->settings, key);
    return own ? own : setting_default(key);
}

bool section_names(const Section *section, const char *path)
{
    for (guint i = 0; i < section->settings->len; i++) {
        const Setting *setting = section->settings->pdata[i];
        if (KEYS[setting->key].type == TYPE_PATH && name_equal(setting->words[0], path))
            return true;
    }
    return false;
}

const Setting *scene_get(const Scene *scene, KeyId key)
{
    return section_get(scene_find(scene, __builtin_ctz(KEYS[key].kinds), NULL), key);
}

double scene_number(const Scene *scene, KeyId key)
{
    return scene_get(scene, key)->numbers[0];
}

const char *scene_word(const Scene *scene, KeyId key)
{
    const Setting *setting = scene_get(scene, key);
    return setting ? setting->words[0] : NULL;
}

bool scene_parse_request(const Scene *scene, Request *request, const Message *message,
                         GError **error)
{
    bool is_valid = request_parse(request, message, FROM_MESSAGE, error);
    KeyId stem;
    if (!request_may_be_member(request, &stem) || scene_find(scene, KIND_SOUND, request->name) ||
        (request->is_pattern && !request->key_pattern &&
         !scene_find(scene, KEYS[stem].member_of, strrchr(message->address, '/') + 1)))
        return is_valid;
    request_clear(request);
    g_clear_error(error);
    return request_parse_as_member(request, message, FROM_MESSAGE, error);
}

Panner *scene_make_panner(const Scene *scene, GError **error)
{
    SpeakerPlace places[SPEAKERS_MAX];
    const GPtrArray *speakers = scene->sections[KIND_SPEAKER];
    int count = scene->layout == LAYOUT_CUSTOM ? (int)speakers->len : 0;
    for (int i = 0; i < count; i++) {
        const Section *speaker = speakers->pdata[i];
        const Setting *position = section_get(speaker, KEY_SPEAKER_POSITION);
        if (!position)
            return refuse_null(error, "speaker \"%s\" needs a position", speaker->name);
        places[i].name = speaker->name;
        places[i].position = world_in_metres(&scene->world, vec3_from(position->numbers));
    }
    bool is_dbap = scene_number(scene, KEY_PANNING) == PANNING_DBAP;
    return panner_new(scene->layout, is_dbap, places, count, error);
}
