#include "daemon/control/level/material.h"

#include "daemon/acoustics/tracer/tracer.h"
#include "daemon/control/things/values.h"

static Material material_of(const Thing *thing)
{
    const Setting *transmission = thing_own(thing, KEY_TRANSMISSION);
    Material material = {
        thing->name,
        (const char *const *)thing_get(thing, KEY_MATERIAL_MATCH)->words,
        .has_transmission = transmission,
        .is_built_in = transmission && !transmission->line &&
                       !settings_find(thing->settings, KEY_TRANSMISSION),
    };
    for (int band = 0; band < BANDS; band++) {
        material.absorption[band] = (float)thing_number_at(thing, KEY_ABSORPTION, band);
        material.transmission[band] = (float)thing_number_at(thing, KEY_TRANSMISSION, band);
    }
    return material;
}

void materials_send(Tree *tree)
{
    if (!tree->tracer)
        return;
    const GPtrArray *sections = tree->scene->sections[KIND_MATERIAL];
    g_autofree Material *materials = g_new(Material, sections->len);
    for (guint i = 0; i < sections->len; i++)
        materials[i] = material_of(
            things_find(tree, KIND_MATERIAL, ((const Section *)sections->pdata[i])->name));
    scenery_set_materials(tracer_scenery(tree->tracer), materials, (int)sections->len);
}

static void lend(Thing *thing)
{
    materials_send(thing->tree);
}

// An edit may have changed their order, or taken one away. The first stands for all.
static void review(Thing *thing)
{
    if (thing->section->index == 0)
        thing_mark(thing);
}

const KindRow MATERIAL_ROW = {KIND_MATERIAL, .review = review, .lend = lend};
