#include "daemon/scene/likeness.h"

#include <string.h>

#include "daemon/scene/speakers.h"

// The copy has no line, so that saving it never rewrites the model's.
static void copy_key(const Section *from, Section *to, KeyId key)
{
    const Setting *setting = settings_find(from->settings, key);
    if (!setting || settings_find(to->settings, key))
        return;
    Setting *copy = setting_of_numbers(key, setting->numbers, setting->words ? 0 : setting->count);
    copy->words = g_strdupv(setting->words);
    copy->count = setting->count;
    g_ptr_array_add(to->settings, copy);
}

// It is put last, since a custom layout has its speakers in the scene's order.
static void copy_speaker(Scene *scene, const Section *speaker, const Section *model,
                         const Section *output)
{
    const char *channel = speaker->name;
    size_t length = strlen(model->name);
    if (g_ascii_strncasecmp(channel, model->name, length) == 0 && channel[length] == '.')
        channel += length + 1;
    g_autofree char *name = g_strconcat(output->name, ".", channel, NULL);
    Section *copy = scene_find(scene, KIND_SPEAKER, name);
    copy = copy ? copy : scene_add(scene, KIND_SPEAKER, name, 0);
    if (!settings_find(copy->settings, KEY_SPEAKER_OUTPUT))
        g_ptr_array_add(copy->settings, setting_of_word(KEY_SPEAKER_OUTPUT, output->name));
    copy_key(speaker, copy, KEY_SPEAKER_POSITION);
    copy_key(speaker, copy, KEY_SUBWOOFER);
    GPtrArray *all = scene->sections[KIND_SPEAKER];
    guint index = 0;
    if (name_equal(section_word(copy, KEY_SPEAKER_OUTPUT), output->name) &&
        g_ptr_array_find(all, copy, &index))
        g_ptr_array_add(all, g_ptr_array_steal_index(all, index));
}

static void copy_layout(Scene *scene, const OutputPlan *model, Section *output)
{
    const KeyId keys[] = {KEY_LAYOUT, KEY_PANNING, KEY_HRTF, KEY_CROSSOVER};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        copy_key(model->section, output, keys[i]);
    if (!settings_find(output->settings, KEY_LAYOUT))
        g_ptr_array_add(output->settings,
                        setting_of_numbers(KEY_LAYOUT, &(double){model->layout}, 1));
    for (int channel = model->first; channel < model->first + model->channels; channel++)
        copy_speaker(scene, scene->sections[KIND_SPEAKER]->pdata[channel], model->section, output);
}

static void copy_listeners(const Scene *scene, const Section *model, Section *output)
{
    if (scene_find(scene, KIND_LISTENER, output->name))
        return;
    copy_key(model, output, KEY_LISTENERS);
    if (model->index > 0 && !settings_find(output->settings, KEY_LISTENERS) &&
        scene_find(scene, KIND_LISTENER, model->name))
        g_ptr_array_add(output->settings, setting_of_word(KEY_LISTENERS, model->name));
}

bool scene_copy_likeness(Scene *scene, Section *output, int *model_first, Faults *faults)
{
    g_autoptr(GPtrArray) speakers = scene_speakers_of(scene, output);
    bool has_layout =
        settings_find(output->settings, KEY_LAYOUT) || speakers_imply_custom(speakers);
    const Setting *like = settings_find(output->settings, KEY_LIKE);
    if (!like && (has_layout || output->index == 0 || !settings_find(output->settings, KEY_BUSES)))
        return true;
    const Section *model = scene_find(scene, KIND_OUTPUT, like ? like->words[0] : NULL);
    if (!model) // scene_check() reports that
        return true;
    if (like && model->index >= output->index) {
        faults_error(faults, like->line,
                     "like: an output can copy only main, or one that stands before it");
        return false;
    }
    copy_listeners(scene, model, output);
    if (!has_layout)
        copy_layout(scene, &scene->outputs[model->index], output);
    if (!has_layout && settings_find(output->settings, KEY_BUSES))
        *model_first = scene->outputs[model->index].model_first;
    return true;
}
