// Putting a scene on over an earlier version of itself, by applying only the difference.

#include "daemon/control/state.h"

static const Pace RELOAD_PACE = {0.25, FADE_POWER};

void edits_visit(Control *control, Thing *thing, const Section *old, const Section *new,
                 Difference *action)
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

void edits_apply(Control *control, Thing *thing, KeyId key, Pace pace)
{
    thing_forget(thing, key);
    if (key == KEY_SOUND && kind_is_player(thing->kind))
        player_restart(control, (Player *)thing);
    else
        property_send(control, thing, key, pace);
}

static void apply(Control *control, Thing *thing, KeyId key)
{
    edits_apply(control, thing, key, RELOAD_PACE);
}

void edits_take_away(Control *control, Thing *thing)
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
        edits_take_away(control, thing);
    } else {
        edits_visit(control, thing, old, thing->section, apply);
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
                edits_visit(control, thing, thing->section, scene_find(scene, *kind, thing->name),
                            pin);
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
