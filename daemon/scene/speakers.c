#include "daemon/scene/speakers.h"

void speakers_place_by_angles(Scene *scene, Faults *faults)
{
    for (guint i = 0; i < scene->sections[KIND_SPEAKER]->len; i++) {
        Section *speaker = scene->sections[KIND_SPEAKER]->pdata[i];
        const Setting *polar = section_get(speaker, KEY_SPEAKER_POLAR);
        if (!polar)
            continue;
        if (polar->numbers[2] < 0)
            faults_error(faults, polar->line, "polar: the distance may not be below 0");
        double place[3];
        vec3_store(place, world_from_polar(&scene->world, polar->numbers));
        g_ptr_array_add(speaker->settings, setting_of_numbers(KEY_SPEAKER_POSITION, place, 3));
    }
}

// A subwoofer may as well join a named layout.
bool speakers_imply_custom(const GPtrArray *speakers)
{
    for (guint i = 0; i < speakers->len; i++)
        if (!speaker_is_subwoofer(speakers->pdata[i]))
            return section_get(speakers->pdata[i], KEY_SPEAKER_POSITION);
    return false;
}

void speakers_check_crossover(const Section *output, const Rig *rig, Faults *faults)
{
    const Setting *crossover = settings_find(output->settings, KEY_CROSSOVER);
    if (crossover && crossover->numbers[0] > 0 && rig->main_count == rig->count)
        faults_warn(faults, crossover->line,
                    "crossover: this layout has no speaker with `subwoofer = yes`, so it is off");
}
