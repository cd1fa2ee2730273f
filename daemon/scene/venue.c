#include "daemon/scene/venue.h"

#include "daemon/scene/outputs.h"

static void swap_sections(Scene *a, Scene *b, Kind kind)
{
    const Scene was = *a;
    a->sections[kind] = b->sections[kind];
    a->by_name[kind] = b->by_name[kind];
    b->sections[kind] = was.sections[kind];
    b->by_name[kind] = was.by_name[kind];
}

// Only the earlier scene is used afterwards, so the present one loses them.
static void take_wildcards(Scene *earlier, Scene *present, Kind kind)
{
    for (guint i = earlier->wildcards->len; i-- > 0;)
        if (((const Section *)earlier->wildcards->pdata[i])->kind == kind)
            g_ptr_array_remove_index(earlier->wildcards, i);
    for (guint i = present->wildcards->len; i-- > 0;)
        if (((const Section *)present->wildcards->pdata[i])->kind == kind)
            g_ptr_array_insert(earlier->wildcards, 0,
                               g_ptr_array_steal_index(present->wildcards, i));
}

static void keep_own_sounds(Section *server, const Section *own)
{
    g_ptr_array_remove(server->settings, (Setting *)settings_find(server->settings, KEY_SOUNDS));
    const Setting *sounds = settings_find(own->settings, KEY_SOUNDS);
    if (sounds)
        g_ptr_array_add(server->settings, setting_ref(sounds));
}

static void copy_section(Scene *scene, const Section *section)
{
    Section *copy = scene_add(scene, section->kind, section->name, section->line);
    for (guint i = 0; i < section->settings->len; i++)
        g_ptr_array_add(copy->settings, setting_ref(section->settings->pdata[i]));
}

// The sounds and messages of its time may name an output that has gone since.
static void keep_own_outputs(Scene *scene, const Scene *own)
{
    const GPtrArray *outputs = own->sections[KIND_OUTPUT];
    scene_give_speakers_outputs(own);
    for (guint i = 0; i < outputs->len; i++) {
        const Section *output = outputs->pdata[i];
        if (scene_find(scene, KIND_OUTPUT, output->name))
            continue;
        copy_section(scene, output);
        g_autoptr(GPtrArray) speakers = scene_speakers_of(own, output);
        for (guint j = 0; j < speakers->len; j++) {
            const Section *speaker = speakers->pdata[j];
            if (!scene_find(scene, KIND_SPEAKER, speaker->name))
                copy_section(scene, speaker);
        }
    }
}

// A listener or an effect that came later takes no part until then.
static void drop_later_names(const Scene *scene, const GPtrArray *sections, KeyId key, Kind named)
{
    for (guint i = 0; i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        Setting *names = (Setting *)settings_find(section->settings, key); // not yet shared
        for (int at = names ? names->count : 0; at-- > 0;) {
            if (scene_match(scene, named, names->words[at], NULL))
                continue;
            g_free(names->words[at]);
            for (int next = at; next < names->count; next++)
                names->words[next] = names->words[next + 1];
            names->count--;
        }
    }
}

// The stem of a bus that came later is silent until then.
static void add_later_buses(Scene *scene)
{
    for (guint i = 0; i < scene->sections[KIND_OUTPUT]->len; i++) {
        const Setting *buses = section_get(scene->sections[KIND_OUTPUT]->pdata[i], KEY_BUSES);
        for (int at = 0; at < buses->count; at++)
            if (!scene_find(scene, KIND_BUS, buses->words[at]))
                scene_add(scene, KIND_BUS, buses->words[at], 0);
    }
}

void scene_take_venue(Scene *earlier, Scene *present)
{
    const Kind kinds[] = {KIND_SERVER, KIND_WORLD, KIND_OUTPUT, KIND_SPEAKER};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        swap_sections(earlier, present, kinds[i]);
        take_wildcards(earlier, present, kinds[i]);
    }
    const Scene *own = present;
    keep_own_sounds(scene_find(earlier, KIND_SERVER, NULL), scene_find(own, KIND_SERVER, NULL));
    drop_later_names(earlier, earlier->sections[KIND_OUTPUT], KEY_LISTENERS, KIND_LISTENER);
    drop_later_names(earlier, earlier->wildcards, KEY_LISTENERS, KIND_LISTENER);
    drop_later_names(earlier, earlier->sections[KIND_SPEAKER], KEY_EFFECTS, KIND_EFFECT);
    drop_later_names(earlier, earlier->wildcards, KEY_EFFECTS, KIND_EFFECT);
    add_later_buses(earlier);
    keep_own_outputs(earlier, own);
}
