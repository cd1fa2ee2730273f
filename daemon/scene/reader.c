#include "daemon/scene/reader.h"

#include "daemon/scene/adm.h"
#include "daemon/scene/advice.h"
#include "daemon/scene/check.h"
#include "daemon/scene/containers.h"
#include "daemon/scene/cues.h"
#include "daemon/scene/desk.h"
#include "daemon/scene/files.h"
#include "daemon/scene/materials.h"
#include "daemon/scene/outputs.h"
#include "daemon/scene/params.h"
#include "daemon/scene/venue.h"
#include "daemon/scene/wildcards.h"

static void settle_world(Scene *scene)
{
    Section *world = scene_find(scene, KIND_WORLD, NULL);
    Axes axes = (Axes)scene_number(scene, KEY_AXES);
    if (axes == AXES_UNREAL && !settings_find(world->settings, KEY_UNITS_PER_METRE))
        g_ptr_array_add(world->settings,
                        setting_of_numbers(KEY_UNITS_PER_METRE, &(double){100}, 1));
    scene->world = (World){world_axes(axes), scene_number(scene, KEY_UNITS_PER_METRE)};
}

static void borrow_folder_sounds(Scene *scene, const GPtrArray *sounds)
{
    for (guint i = 0; i < sounds->len; i++) {
        const Section *lender = sounds->pdata[i];
        const Setting *file = section_get(lender, KEY_FILE);
        if (file && !file->line && !scene_find(scene, KIND_SOUND, lender->name) &&
            (int)scene->sections[KIND_SOUND]->len < KINDS[KIND_SOUND].most)
            g_ptr_array_add(scene_add(scene, KIND_SOUND, lender->name, 0)->settings,
                            setting_ref(file));
    }
}

// `lender` may be NULL.
static void settle(Scene *scene, const Scene *lender, Faults *faults)
{
    g_autofree char *folder = scene->text ? g_path_get_dirname(scene->path) : g_strdup(scene->path);
    scene_find_files(scene, folder, faults);
    if (lender)
        borrow_folder_sounds(scene, lender->sections[KIND_SOUND]);
    if (!scene->text && scene->sections[KIND_SOUND]->len == 0)
        faults_warn(faults, 0, "there are no sound files in this folder");
    settle_world(scene);
    // Planning reads the keys of the outputs, and makes the sections of their speakers.
    scene_apply_wildcards(scene, KIND_BIT(KIND_OUTPUT), faults);
    scene_plan_outputs(scene, faults);
    scene_add_materials(scene);
    scene_add_adm_objects(scene);
    scene_apply_wildcards(scene, ~KIND_BIT(KIND_OUTPUT), faults);
    scene_complete_adm_objects(scene);
    scene_check(scene, faults);
    scene_check_containers(scene, faults);
    scene_check_desk(scene, faults);
    scene_check_params(scene, faults);
    scene_check_cues(scene, faults);
    scene_advise(scene, faults);
}

Scene *scene_read_despite_faults(Faults *faults)
{
    g_autoptr(Scene) scene = scene_new(faults->path);
    if (!g_file_test(scene->path, G_FILE_TEST_IS_DIR) &&
        !scene_parse_ini(scene, scene->path, faults))
        return NULL;
    settle(scene, NULL, faults);
    return g_steal_pointer(&scene);
}

Scene *scene_read(Faults *faults)
{
    g_autoptr(Scene) scene = scene_read_despite_faults(faults);
    return faults->errors ? NULL : g_steal_pointer(&scene);
}

Scene *scene_read_earlier(Faults *faults, const char *present_path)
{
    g_autoptr(Scene) scene = scene_new(present_path);
    g_autoptr(Scene) present = scene_new(present_path);
    if (!scene_parse_ini(scene, faults->path, faults) ||
        !scene_parse_ini(present, present_path, faults))
        return NULL;
    scene_take_venue(scene, present);
    settle(scene, NULL, faults);
    return faults->errors ? NULL : g_steal_pointer(&scene);
}

Scene *scene_read_text(Faults *faults, const char *text, const Scene *lender)
{
    g_autoptr(Scene) scene = scene_new(faults->path);
    if (text)
        scene_parse_text(scene, text, faults);
    settle(scene, lender, faults);
    return faults->errors ? NULL : g_steal_pointer(&scene);
}
