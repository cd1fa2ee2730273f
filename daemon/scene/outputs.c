#include "daemon/scene/outputs.h"

#include <string.h>

#include "daemon/dsp/meters/loudness.h"
#include "daemon/scene/likeness.h"
#include "daemon/scene/speakers.h"

// NULL unless the name is OUTPUT.CHANNEL.
static const Section *output_in_name(const Scene *scene, const char *name)
{
    const char *dot = strrchr(name, '.');
    g_autofree char *front = dot ? g_strndup(name, dot - name) : NULL;
    const Section *output = front ? scene_find(scene, KIND_OUTPUT, front) : NULL;
    return output && output->index > 0 ? output : NULL;
}

static void give_output(const Scene *scene, Section *speaker)
{
    const Section *output = output_in_name(scene, speaker->name);
    if (output && !settings_find(speaker->settings, KEY_SPEAKER_OUTPUT))
        g_ptr_array_add(speaker->settings, setting_of_word(KEY_SPEAKER_OUTPUT, output->name));
}

void scene_give_speakers_outputs(const Scene *scene)
{
    for (guint i = 0; i < scene->sections[KIND_SPEAKER]->len; i++)
        give_output(scene, scene->sections[KIND_SPEAKER]->pdata[i]);
}

static Layout settle_layout(Section *output, const GPtrArray *speakers)
{
    if (speakers_imply_custom(speakers) && !settings_find(output->settings, KEY_LAYOUT))
        g_ptr_array_add(output->settings,
                        setting_of_numbers(KEY_LAYOUT, &(double){LAYOUT_CUSTOM}, 1));
    return (Layout)section_get(output, KEY_LAYOUT)->numbers[0];
}

static Section *speaker_of_channel(Scene *scene, const OutputPlan *plan, const Rig *rig, int index)
{
    const char *channel = rig->names[index];
    bool is_prefixed = plan->section->index > 0 && plan->layout != LAYOUT_CUSTOM &&
                       index < layout_channels(plan->layout);
    g_autofree char *name =
        is_prefixed ? g_strconcat(plan->section->name, ".", channel, NULL) : g_strdup(channel);
    Section *speaker = scene_find(scene, KIND_SPEAKER, name);
    if (!speaker)
        give_output(scene, speaker = scene_add(scene, KIND_SPEAKER, name, 0));
    return speaker;
}

static bool settle_speakers(Scene *scene, const OutputPlan *plan, const Rig *rig, Faults *faults)
{
    GPtrArray *speakers = scene->sections[KIND_SPEAKER];
    for (int channel = 0; channel < plan->channels; channel++) {
        Section *speaker = speaker_of_channel(scene, plan, rig, channel);
        if (!name_equal(section_word(speaker, KEY_SPEAKER_OUTPUT), plan->section->name)) {
            faults_error(faults, speaker->line,
                         "\"%s\" is a channel of the output %s; give this speaker another name",
                         speaker->name, plan->section->name);
            return false;
        }
        if (!section_get(speaker, KEY_SPEAKER_POSITION)) {
            double place[3];
            Vec3 metres = basis_to_world(&scene->world.axes, rig->places[channel]);
            vec3_store(place, vec3_scale(metres, scene->world.units_per_metre));
            g_ptr_array_add(speaker->settings, setting_of_numbers(KEY_SPEAKER_POSITION, place, 3));
        }
        guint index = 0;
        g_ptr_array_find(speakers, speaker, &index);
        g_ptr_array_insert(speakers, plan->first + channel,
                           g_ptr_array_steal_index(speakers, index));
    }
    return true;
}

static bool plan_output(Scene *scene, Section *output, Faults *faults)
{
    int model_first = scene->channels;
    if (!scene_copy_likeness(scene, output, &model_first, faults))
        return false;
    g_autoptr(GPtrArray) speakers = scene_speakers_of(scene, output);
    OutputPlan plan = {output, settle_layout(output, speakers), scene->channels,
                       .model_first = model_first};
    GError *error = NULL;
    g_auto(Rig) rig = {0};
    if (!scene_init_rig(scene, &plan, &rig, &error)) {
        faults_take(faults, (speakers->len ? (Section *)speakers->pdata[0] : output)->line, "",
                    &error);
        return false;
    }
    plan.channels = rig.count;
    if (plan.first + plan.channels > CHANNELS_MAX) {
        faults_error(faults, output->line,
                     "with this output there are %d channels, and there may be at most %d",
                     plan.first + plan.channels, CHANNELS_MAX);
        return false;
    }
    const Setting *meter = section_get(output, KEY_METERING);
    if (meter->numbers[0] && !loudness_check_channels(plan.channels, &error))
        faults_take(faults, meter->line, "meter", &error);
    speakers_check_crossover(output, &rig, faults);
    if (!settle_speakers(scene, &plan, &rig, faults))
        return false;
    scene->outputs[scene->output_count++] = plan;
    scene->channels += plan.channels;
    return true;
}

// A rig may stay in the scene while another layout is used; a mistyped channel may not.
static void check_spare(const Scene *scene, const Section *speaker, Faults *faults)
{
    const Section *output =
        scene_find(scene, KIND_OUTPUT, section_word(speaker, KEY_SPEAKER_OUTPUT));
    if (!output || section_get(speaker, KEY_SPEAKER_POSITION) || speaker_is_subwoofer(speaker))
        return;
    const Section *first =
        scene->sections[KIND_SPEAKER]->pdata[scene->outputs[output->index].first];
    faults_warn(faults, speaker->line, "this layout has no channel \"%s\"; its first is %s",
                speaker->name, first->name);
}

void scene_plan_outputs(Scene *scene, Faults *faults)
{
    const GPtrArray *outputs = scene->sections[KIND_OUTPUT],
                    *speakers = scene->sections[KIND_SPEAKER];
    speakers_place_by_angles(scene, faults);
    scene_give_speakers_outputs(scene);
    for (guint i = 0; i < outputs->len; i++)
        if (!plan_output(scene, outputs->pdata[i], faults))
            return;
    for (int i = 0; i < (int)speakers->len; i++) {
        ((Section *)speakers->pdata[i])->index = i;
        if (i >= scene->channels)
            check_spare(scene, speakers->pdata[i], faults);
    }
    if ((int)speakers->len > KINDS[KIND_SPEAKER].most)
        faults_error(faults, 0,
                     "with the layouts' own there are %u speakers, and there may be at most %d",
                     speakers->len, KINDS[KIND_SPEAKER].most);
}
