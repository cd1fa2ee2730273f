// Whether an edited scene can take the place of the one that plays, in the same engine.

#include "daemon/control/state.h"

static bool sections_agree(const Section *a, const Section *b, KeyId key)
{
    return setting_equal(a ? section_get(a, key) : setting_default(key),
                         b ? section_get(b, key) : setting_default(key));
}

// These shape the engine, its ports or its sockets.
static bool check_fixed_keys(const Section *old, const Section *new, GError **error)
{
    for (KeyId key = 0; key < KEY_COUNT; key++)
        if (key_belongs(key, new->kind) && KEYS[key].access != ACCESS_PROPERTY &&
            key != KEY_SOUNDS && !sections_agree(old, new, key))
            return refuse(error, "`%s` in [%s] has changed", KEYS[key].name, KINDS[new->kind].name);
    return true;
}

bool staging_fits(const Scene *old, const Scene *new, GError **error)
{
    const Kind kinds[] = {KIND_SERVER, KIND_WORLD, KIND_OUTPUT};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (!check_fixed_keys(scene_find(old, kinds[i], NULL), scene_find(new, kinds[i], NULL),
                              error))
            return false;
    if (new->channels != old->channels || new->inputs > old->inputs)
        return refuse(error, "the JACK ports would change");
    for (int i = 0; i < new->channels; i++) {
        const Section *before = old->sections[KIND_SPEAKER]->pdata[i];
        const Section *after = new->sections[KIND_SPEAKER]->pdata[i];
        if (!name_equal(before->name, after->name))
            return refuse(error, "speaker %d has another name", i + 1);
        if (!check_fixed_keys(before, after, error))
            return false;
    }
    return true;
}

bool staging_make_room(Control *control, const Scene *scene, GError **error)
{
    int births[KIND_COUNT] = {0};
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        const Registry *registry = &control->things[kind];
        for (guint i = 0; kind_is_named(kind) && i < scene->sections[kind]->len; i++) {
            const Section *section = scene->sections[kind]->pdata[i];
            Thing *thing = g_hash_table_lookup(registry->by_name, section->name);
            // One that no section holds might be forgotten to make the room.
            births[kind] += !thing || (!thing->section && thing_is_present(thing));
        }
        if (KINDS[kind].is_implicit && !implicit_make_room(control, kind, births[kind], error))
            return false;
        if (!kind_is_player(kind) && registry_room(registry) < births[kind])
            return refuse(error, "there have been more than %d names of [%s]", KINDS[kind].most,
                          KINDS[kind].name);
    }
    return players_make_room(control, births[KIND_EMITTER], births[KIND_AMBIENCE], error);
}
