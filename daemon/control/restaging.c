// Putting a scene on over an earlier version of itself, by applying only the difference.

#include "daemon/control/state.h"

static const Pace RELOAD_PACE = {0.25, FADE_POWER};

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

typedef void Difference(Control *control, Thing *thing, KeyId key);

static void for_each_difference(Control *control, Thing *thing, const Section *old,
                                const Section *new, Difference *action)
{
    bool is_done[KEY_COUNT] = {0};
    const Section *both[] = {old, new};
    for (size_t side = 0; side < G_N_ELEMENTS(both); side++) {
        for (guint i = 0; both[side] && i < both[side]->settings->len; i++) {
            KeyId key = ((const Setting *)both[side]->settings->pdata[i])->key;
            bool is_same = old && new &&setting_equal(settings_find(old->settings, key),
                                                      settings_find(new->settings, key));
            if (!is_done[key] && !is_same)
                action(control, thing, key);
            is_done[key] = true;
        }
    }
}

static void pin(Control *control, Thing *thing, KeyId key)
{
    property_pin(control, thing, key == KEY_DEFAULT || key == KEY_RANGE ? KEY_VALUE : key);
    if (thing->kind == KIND_SOUND)
        players_pin(control, (Sound *)thing, key);
}

// The edit is the latest word on that key, so it also replaces what a message had set.
static void apply(Control *control, Thing *thing, KeyId key)
{
    thing_forget(thing, key);
    if (key == KEY_SOUND && kind_is_player(thing->kind))
        player_restart(control, (Player *)thing);
    else
        property_send(control, thing, key, RELOAD_PACE);
}

static void take_away(Control *control, Thing *thing)
{
    Frame fade = control_frames(control, RELOAD_PACE.seconds);
    if (kind_is_player(thing->kind) && ((Player *)thing)->is_live)
        player_dismiss(control, (Player *)thing, fade, END_STOPPED);
    else if (kind_is_player(thing->kind))
        player_retire(control, (Player *)thing);
    else if (thing->kind == KIND_SCATTER)
        scatter_stop(control, (Scatter *)thing, fade, END_STOPPED);
    else if (thing->kind == KIND_SOUND)
        for (Player *player; (player = g_queue_peek_head(&((Sound *)thing)->instances));)
            player_dismiss(control, player, fade, END_STOPPED);
    else
        properties_send_all(control, thing);
}

// A player whose file has been replaced, or is no longer among its sound's, starts again.
static void follow_files(Control *control, Sound *sound)
{
    for (GList *link = sound->instances.head, *next; link; link = next) {
        next = link->next;
        Player *player = link->data;
        bool loops = player->thing.kind == KIND_AMBIENCE ||
                     thing_number(control, &player->thing, KEY_LOOP, 0);
        if (loops && !sound_offers(control, &player->thing, player->sample))
            player_retrigger(control, player);
    }
}

static void update(Control *control, Thing *thing, const Section *old, bool is_newborn)
{
    if (is_newborn || (!old && thing->section && !KINDS[thing->kind].is_implicit)) {
        thing_forget_all(thing);
        staging_introduce(control, thing);
    } else if (old && !thing->section && !KINDS[thing->kind].is_implicit) {
        take_away(control, thing);
    } else {
        for_each_difference(control, thing, old, thing->section, apply);
    }
    // A bus's depth changes with any parent above it.
    if (thing->kind == KIND_BUS)
        traits_send_bus(control, thing);
    if (thing->kind == KIND_SOUND && thing->section)
        follow_files(control, (Sound *)thing);
}

void staging_change(Control *control, Scene *scene, GHashTable *meshes)
{
    batch_follow_all(control);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL); // each thing, to its old section
    for (const Kind *kind = STAGING_ORDER; *kind != KIND_COUNT; kind++) {
        FOR_EACH_THING (Thing, thing, control, *kind) {
            g_hash_table_insert(known, thing, (gpointer)thing->section);
            if (thing->name || !kind_is_named(*kind))
                for_each_difference(control, thing, thing->section,
                                    scene_find(scene, *kind, thing->name), pin);
        }
    }
    g_autoptr(Scene) old = control->scene;
    control->scene = scene;
    staging_bind(control);
    sounds_load(control);
    tracing_adopt_meshes(control, meshes);
    for (const Kind *kind = STAGING_ORDER; *kind != KIND_COUNT; kind++)
        FOR_EACH_THING (Thing, thing, control, *kind)
            update(control, thing, g_hash_table_lookup(known, thing),
                   thing->section && !g_hash_table_contains(known, thing));
    foreign_clear(&control->foreign);
}

static void forget(Control *control, Thing *thing, KeyId key)
{
    (void)control;
    thing_forget(thing, key);
}

static void make_way(Control *control, Thing *thing, const Section *new)
{
    if (new || !thing->section || KINDS[thing->kind].is_implicit)
        return for_each_difference(control, thing, thing->section, new, forget);
    thing_forget_all(thing);
    if (kind_is_player(thing->kind) || thing->kind == KIND_SOUND || thing->kind == KIND_SCATTER) {
        thing->section = NULL;
        take_away(control, thing);
    }
}

void staging_make_way(Control *control, const Scene *scene)
{
    for (const Kind *kind = STAGING_ORDER; *kind != KIND_COUNT; kind++)
        FOR_EACH_THING (Thing, thing, control, *kind)
            if (thing->name || !kind_is_named(*kind))
                make_way(control, thing, scene_find(scene, *kind, thing->name));
}
