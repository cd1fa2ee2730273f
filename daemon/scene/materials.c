#include "daemon/scene/materials.h"

// At 250, 1000 and 4000 Hz. Absorption is from Vorländer's Auralization, and transmission from a
// textbook table of building acoustics. The last three are coverings, for which that has none.
static const struct {
    const char *name;
    double absorption[3], transmission[3];
} BUILT_IN[] = {
    {"concrete", {.03, .03, .07}, {-38, -52, -63}}, // 200 mm
    {"brick", {.03, .04, .07}, {-34, -47, -61}},    // 100 mm
    {"plaster", {.10, .04, .05}, {-31, -40, -36}},  // plasterboard on studs
    {"glass", {.04, .03, .02}, {-21, -31, -22}},    // 3 mm
    {"wood", {.10, .08, .10}, {-19, -18, -21}},     // a hollow door
    {"carpet", {.14, .43, .25}},
    {"curtain", {.12, .45, .36}}, // velvet
    {"tile", {.53, .75, .99}},    // an acoustic ceiling's
};

static void fill_in(Section *section, KeyId key, const double *bands)
{
    if (bands[0] != 0 && !settings_find(section->settings, key))
        g_ptr_array_add(section->settings, setting_of_numbers(key, bands, 3));
}

void scene_add_materials(Scene *scene)
{
    for (size_t i = 0; i < G_N_ELEMENTS(BUILT_IN); i++) {
        Section *section = scene_find(scene, KIND_MATERIAL, BUILT_IN[i].name);
        if (!section)
            section = scene_add(scene, KIND_MATERIAL, BUILT_IN[i].name, 0);
        fill_in(section, KEY_ABSORPTION, BUILT_IN[i].absorption);
        fill_in(section, KEY_TRANSMISSION, BUILT_IN[i].transmission);
    }
    for (guint i = 0; i < scene->sections[KIND_MATERIAL]->len; i++) {
        Section *section = scene->sections[KIND_MATERIAL]->pdata[i];
        if (!settings_find(section->settings, KEY_MATERIAL_MATCH))
            g_ptr_array_add(section->settings, setting_of_word(KEY_MATERIAL_MATCH, section->name));
    }
}
