#include "daemon/model/scene.h"

#include <string.h>

#include "protocol/osc/pattern.h"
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
    scene->wildcards = g_ptr_array_new_with_free_func(free_section);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        scene->sections[kind] = g_ptr_array_new_with_free_func(free_section);
        scene->by_name[kind] = name_table_new(NULL);
        if (!kind_is_named(kind) || KINDS[kind].has_main)
            scene_add(scene, kind, kind_is_named(kind) ? MAIN_NAME : NULL, 0);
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
    g_ptr_array_unref(scene->wildcards);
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
    return kind_is_named(kind) && name ? g_hash_table_lookup(scene->by_name[kind], name)
                                       : scene->sections[kind]->pdata[0];
}

bool section_matches(const Section *section, const char *pattern)
{
    if (pattern_matches(pattern, section->name))
        return true;
    if (section->kind != KIND_SPEAKER || !strchr(pattern, '.'))
        return false;
    g_autofree char *name =
        g_strconcat(section_word(section, KEY_SPEAKER_OUTPUT), ".", section->name, NULL);
    return pattern_matches(pattern, name);
}

const Section *scene_match(const Scene *scene, Kind kind, const char *name, const Section *previous)
{
    if (!pattern_has_wildcard(name))
        return previous ? NULL : scene_find(scene, kind, name);
    const GPtrArray *sections = scene->sections[kind];
    for (guint i = previous ? previous->index + 1 : 0; i < sections->len; i++)
        if (section_matches(sections->pdata[i], name))
            return sections->pdata[i];
    return NULL;
}

bool scene_matches_pattern(const Scene *scene, const Setting *names, int index)
{
    const Key *key = &KEYS[names->key];
    return key->takes_patterns && pattern_has_wildcard(names->words[index]) &&
           scene_match(scene, key->refers, names->words[index], NULL);
}

Section *section_new(Kind kind, const char *name)
{
    return g_memdup2(&(Section){kind, g_strdup(name), .settings = settings_new()}, sizeof(Section));
}

Section *scene_add(Scene *scene, Kind kind, const char *name, int line)
{
    Section *section = section_new(kind, name);
    section->index = (int)scene->sections[kind]->len;
    section->line = line;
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

const char *section_word(const Section *section, KeyId key)
{
    const Setting *setting = section_get(section, key);
    return setting ? setting->words[0] : NULL;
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

static const Section *section_with(const Scene *scene, KeyId key)
{
    return scene_find(scene, __builtin_ctz(KEYS[key].kinds), NULL);
}

const Setting *scene_get(const Scene *scene, KeyId key)
{
    return section_get(section_with(scene, key), key);
}

double scene_number(const Scene *scene, KeyId key)
{
    return scene_get(scene, key)->numbers[0];
}

const char *scene_word(const Scene *scene, KeyId key)
{
    return section_word(section_with(scene, key), key);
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

const OutputPlan *scene_plan_of(const Scene *scene, int channel)
{
    const OutputPlan *plan = scene->outputs;
    while (channel >= plan->first + plan->channels)
        plan++;
    return plan;
}

bool scene_has_same_channels(const Scene *a, const Scene *b)
{
    bool is_same = a->output_count == b->output_count;
    for (int i = 0; is_same && i < a->output_count; i++)
        is_same = a->outputs[i].channels == b->outputs[i].channels &&
                  g_str_equal(a->outputs[i].section->name, b->outputs[i].section->name);
    return is_same;
}

GPtrArray *scene_speakers_of(const Scene *scene, const Section *output)
{
    const GPtrArray *all = scene->sections[KIND_SPEAKER];
    GPtrArray *own = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (name_equal(section_word(all->pdata[i], KEY_SPEAKER_OUTPUT), output->name))
            g_ptr_array_add(own, all->pdata[i]);
    return own;
}

// NULL if a speaker lacks its place.
static GArray *place_speakers(const Scene *scene, const OutputPlan *plan, GError **error)
{
    g_autoptr(GPtrArray) speakers = scene_speakers_of(scene, plan->section);
    g_autoptr(GArray) array = g_array_new(FALSE, TRUE, sizeof(SpeakerPlace));
    SpeakerPlace *places = (SpeakerPlace *)g_array_set_size(array, speakers->len)->data;
    for (guint i = 0; i < speakers->len; i++) {
        const Section *speaker = speakers->pdata[i];
        const Setting *position = section_get(speaker, KEY_SPEAKER_POSITION);
        places[i].name = speaker->name;
        places[i].is_subwoofer = speaker_is_subwoofer(speaker);
        if (position)
            places[i].position = world_in_metres(&scene->world, vec3_from(position->numbers));
        else if (plan->layout == LAYOUT_CUSTOM && !places[i].is_subwoofer)
            return refuse_null(error, "speaker \"%s\" needs a position", speaker->name);
    }
    return g_steal_pointer(&array);
}

static bool is_dbap(const OutputPlan *plan)
{
    return section_get(plan->section, KEY_PANNING)->numbers[0] == PANNING_DBAP;
}

bool scene_init_rig(const Scene *scene, const OutputPlan *plan, Rig *rig, GError **error)
{
    g_autoptr(GArray) places = place_speakers(scene, plan, error);
    return places && rig_init(rig, plan->layout, is_dbap(plan), (SpeakerPlace *)places->data,
                              (int)places->len, error);
}

Panner *scene_make_panner(const Scene *scene, const OutputPlan *plan, GError **error)
{
    g_autoptr(GArray) places = place_speakers(scene, plan, error);
    return places ? panner_new(plan->layout, is_dbap(plan), (SpeakerPlace *)places->data,
                               (int)places->len, error)
                  : NULL;
}
