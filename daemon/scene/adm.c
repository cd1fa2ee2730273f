#include "daemon/scene/adm.h"

static Section *find_or_add(Scene *scene, Kind kind, const char *name)
{
    Section *section = scene_find(scene, kind, name);
    return section ? section : scene_add(scene, kind, name, 0);
}

static bool lacks(const Section *section, KeyId key)
{
    return !settings_find_family(section->settings, key);
}

static void suggest(Section *section, KeyId key, const double *numbers)
{
    if (lacks(section, key))
        g_ptr_array_add(section->settings, setting_of_numbers(key, numbers, KEYS[key].most));
}

static Section *object_of(Scene *scene, int number)
{
    g_autofree char *name = g_strdup_printf("%d", number);
    return find_or_add(scene, KIND_EMITTER, name);
}

void scene_add_adm_objects(Scene *scene)
{
    for (int number = 1; number <= scene_number(scene, KEY_ADM_OBJECTS); number++)
        object_of(scene, number);
}

void scene_complete_adm_objects(Scene *scene)
{
    for (int number = 1; number <= scene_number(scene, KEY_ADM_OBJECTS); number++) {
        g_autofree char *port = g_strdup_printf("in_%d", number);
        Section *emitter = object_of(scene, number);
        if (lacks(emitter, KEY_SOUND)) {
            suggest(find_or_add(scene, KIND_SOUND, port), KEY_INPUT, &(double){number});
            g_ptr_array_add(emitter->settings, setting_of_word(KEY_SOUND, port));
        }
        suggest(emitter, KEY_OBJECT_AED, (double[]){0, 0, 1});
        const Section *sound =
            scene_find(scene, KIND_SOUND, section_get(emitter, KEY_SOUND)->words[0]);
        if (!sound || lacks(sound, KEY_MIN_DISTANCE))
            suggest(emitter, KEY_OBJECT_DREF, &(double){1});
    }
}

const char *scene_adm_listen(const Scene *scene)
{
    const char *listen = scene_word(scene, KEY_ADM_LISTEN);
    return name_equal(listen, "none") ? NULL : listen;
}
