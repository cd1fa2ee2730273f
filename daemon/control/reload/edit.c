#include "daemon/control/reload/edit.h"

#include "daemon/control/desk/loops.h"
#include "daemon/control/desk/strips.h"
#include "daemon/control/level/geometry.h"
#include "daemon/control/level/tracing.h"
#include "daemon/control/players/playback.h"
#include "daemon/control/players/recipes.h"
#include "daemon/control/players/sounds.h"
#include "daemon/control/reload/saving.h"
#include "daemon/control/reload/starts.h"
#include "daemon/control/things/implicit.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"
#include "daemon/control/things/schedule.h"
#include "daemon/model/curve.h"

bool edit_make_room(Tree *tree, const Scene *scene, int *emitters, GError **error)
{
    int births[KIND_COUNT] = {0};
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        bool is_born_by_messages = KINDS[kind].is_implicit || kind_is_player(kind);
        for (guint i = 0; is_born_by_messages && i < scene->sections[kind]->len; i++) {
            const Section *section = scene->sections[kind]->pdata[i];
            const Thing *thing = things_find(tree, kind, section->name);
            // A thing that no section holds yet may be forgotten to make the room, so it counts.
            births[kind] += !thing || !thing->section;
        }
        if (KINDS[kind].is_implicit && !implicit_make_room(tree, kind, births[kind], error))
            return false;
    }
    int geometries = (int)scene->sections[KIND_GEOMETRY]->len;
    FOR_EACH_THING (Thing, thing, tree, KIND_GEOMETRY)
        geometries -=
            thing->section || (thing->is_made && scene_find(scene, KIND_GEOMETRY, thing->name));
    if (!geometry_check_room(tree, MAX(geometries, 0), 0, error))
        return false;
    // The scene's players may pass its limit while those that they replace fade out.
    const Registry *slots = &tree->registries[KIND_EMITTER];
    players_make_room(tree, births[KIND_EMITTER], births[KIND_AMBIENCE], NULL);
    *emitters = MAX((int)slots->by_slot->len, slots->capacity - registry_room(slots) +
                                                  births[KIND_EMITTER] + births[KIND_AMBIENCE]);
    return registry_room(&tree->registries[KIND_AMBIENCE]) >= births[KIND_AMBIENCE] ||
           refuse(error, "with those that play now, that is over %d ambiences; stop some first",
                  KINDS[KIND_AMBIENCE].most);
}

typedef void Difference(Thing *thing, KeyId key, Pace pace);

// Calls `action` for each key in which two versions of a section differ. Either may be NULL.
static void visit_differences(Thing *thing, const Section *old, const Section *new,
                              Difference *action, Pace pace)
{
    const Section *both[] = {old, new};
    for (size_t side = 0; old != new &&side < G_N_ELEMENTS(both); side++) {
        for (guint i = 0; both[side] && i < both[side]->settings->len; i++) {
            const Setting *setting = both[side]->settings->pdata[i];
            const Setting *other =
                both[!side] ? settings_find(both[!side]->settings, setting->key) : NULL;
            // A key is visited once: at its first line, and in the old version if that has it.
            bool is_first = settings_find(both[side]->settings, setting->key) == setting &&
                            (side == 0 || !other);
            if (is_first && !setting_equal(setting, other))
                action(thing, setting->key, pace);
        }
    }
}

static void pin(Thing *thing, KeyId key, Pace pace G_GNUC_UNUSED)
{
    property_pin(thing, key);
}

// An edit that only writes down what a message set, as `earfieldctl save` does, must not cut a fade
// short, start a sound again, or undo a message that came while the file was being written.
static bool is_written_down(const Thing *thing, KeyId key)
{
    const Setting *set = settings_find_family(thing->settings, key);
    return thing->section && set &&
           (thing->tree->is_saved ||
            setting_is_alike(set, settings_find_family(thing->section->settings, key)));
}

static void forget(Thing *thing, KeyId key, Pace pace G_GNUC_UNUSED)
{
    if (!is_written_down(thing, key))
        thing_forget(thing, key);
}

static void apply(Thing *thing, KeyId key, Pace pace)
{
    if (!is_written_down(thing, key))
        property_apply(thing, key, pace);
}

// One key may start a player afresh, so first all of them lose what messages had set.
static void take_from_scene(Thing *thing, Pace pace)
{
    visit_differences(thing, thing->earlier, thing->section, forget, pace);
    visit_differences(thing, thing->earlier, thing->section, apply, pace);
}

// The first step, with the old scene still in force. True if anything has left.
static bool take_leave(Tree *tree, Kind kind, const Scene *scene, Pace pace)
{
    g_autoptr(GPtrArray) leaving = g_ptr_array_new();
    bool have_any_left = false;
    FOR_EACH_THING (Thing, thing, tree, kind) {
        if (!thing->section && !KINDS[kind].is_implicit)
            continue;
        const Section *new = scene_find(scene, kind, thing->name);
        have_any_left |= thing->section && !new;
        if (new || KINDS[kind].is_implicit) {
            visit_differences(thing, thing->section, new, pin, pace);
            continue;
        }
        g_ptr_array_add(leaving, thing);
        if (thing->row->remove)
            thing->row->remove(thing, timeline_frames(&tree->timeline, pace.seconds));
    }
    for (guint i = 0; i < leaving->len; i++) {
        ((Thing *)leaving->pdata[i])->section = NULL;
        thing_forget_all(leaving->pdata[i]);
    }
    return have_any_left;
}

// Whether a message has kept it to outputs or speakers of which the new scene has none.
static bool loses_its_outputs(const Thing *player, const Scene *scene)
{
    const Setting *names = thing_given(player, KEY_OUTPUTS);
    names = names && names->count ? names : audience_speakers(player);
    if (!names || names != thing_own(player, names->key))
        return false;
    const Scene *old = player->tree->scene;
    bool loses_any = false;
    for (int i = 0; i < names->count; i++)
        if (scene_matches_pattern(scene, names, i))
            return false;
    FOR_EACH_LISTED (named, old, names) {
        Kind kind = named->kind;
        const char *output =
            kind == KIND_OUTPUT ? named->name : section_word(named, KEY_SPEAKER_OUTPUT);
        if (scene_find(scene, kind, named->name) || scene_find(scene, KIND_OUTPUT, output))
            return false;
        loses_any = true;
    }
    return loses_any;
}

// What was spawned for one room must not be heard in all of them once that room has gone.
void edit_end_leaving_players(Tree *tree, const Scene *scene)
{
    for (guint slot = 0; slot < tree->registries[KIND_EMITTER].by_slot->len; slot++) {
        Thing *player = (Thing *)things_player_at(tree, slot);
        if (!player)
            continue;
        bool is_leaving = player->section ? !scene_find(scene, player->kind, player->name)
                                          : loses_its_outputs(player, scene);
        if (is_leaving || (player->sound && !scene_find(scene, KIND_SOUND, player->sound->name))) {
            player_stop(player, 0, END_STOPPED);
            player->is_dormant = true; // so it is not handed over
        }
    }
}

// A thing that has left the scene is never freed, as others may still point to it. So once its
// kind's slots have run out, it is given to a new name. `*spare` is where the search goes on.
static Thing *find_thing_for(Tree *tree, const Section *section, Thing **spare)
{
    Registry *registry = &tree->registries[section->kind];
    Thing *thing = section->name ? g_hash_table_lookup(registry->by_name, section->name)
                                 : things_from(tree, section->kind, 0);
    if (thing)
        return thing;
    while (registry_room(registry) <= 0 && *spare &&
           (thing_is_present(*spare) || scene_find(tree->scene, section->kind, (*spare)->name)))
        *spare = kind_is_player(section->kind)
                     ? NULL
                     : things_from(tree, section->kind, (*spare)->slot + 1);
    if (registry_room(registry) > 0 || !*spare) {
        thing = thing_new(tree, section->kind, section->name);
    } else {
        thing = *spare;
        g_hash_table_remove(registry->by_name, thing->name);
        g_free(thing->name);
        g_hash_table_insert(registry->by_name, thing->name = g_strdup(section->name), thing);
    }
    thing->is_new = true;
    return thing;
}

// Whether its new section only writes down a spawn, as `earfieldctl save` does.
static bool plays_as_written(const Thing *thing)
{
    if (thing->is_made)
        return thing->tree->is_saved;
    bool is_written = kind_is_player(thing->kind) && player_is_under_way((const Player *)thing);
    for (guint i = 0; is_written && !thing->tree->is_saved && i < thing->section->settings->len;
         i++)
        is_written = is_written_down(thing, ((Setting *)thing->section->settings->pdata[i])->key);
    return is_written;
}

static void bind_sections(Tree *tree, Kind kind)
{
    FOR_EACH_THING (Thing, thing, tree, kind)
        thing->section = NULL;
    Thing *spare = things_from(tree, kind, 0);
    for (guint i = 0; i < tree->scene->sections[kind]->len; i++) {
        const Section *section = tree->scene->sections[kind]->pdata[i];
        Thing *thing = find_thing_for(tree, section, &spare);
        thing_bind(thing, section);
        thing->is_new |= !thing->earlier && !KINDS[kind].is_implicit && !plays_as_written(thing);
        thing->is_made = false;
    }
}

static bool is_gone(const Tree *tree, KeyId key, const char *name)
{
    g_autofree char *bus = NULL;
    if (key == KEY_CURVE_INPUT)
        return curve_read_input(name, &bus) == INPUT_BUS_LEVEL && !things_find(tree, KIND_BUS, bus);
    Kind kind = KEYS[key].refers;
    if (kind == KIND_ROOT || KINDS[kind].is_implicit)
        return false;
    if (KEYS[key].takes_patterns)
        return !scene_match(tree->scene, kind, name, NULL);
    const Thing *named = things_find(tree, kind, name);
    return !named ||
           (kind_is_player(kind) && !things_find_named(tree, thing_own(named, KEY_SOUND)));
}

// What a message named may have left the scene. The key then has the rest of its list, or else the
// value that it would have without that message.
static void forget_the_gone(Thing *thing, Pace pace)
{
    for (guint i = thing->settings ? thing->settings->len : 0; i-- > 0;) {
        const Setting *setting = thing->settings->pdata[i];
        KeyId key = setting->key;
        if (KEYS[key].member_of &&
            !scene_find(thing->tree->scene, KEYS[key].member_of, KEYS[key].member)) {
            thing_forget(thing, key);
            property_apply(thing, key, AT_ONCE);
            continue;
        }
        Atom kept[SPEAKERS_MAX];
        int count = 0, gone = 0;
        for (int j = 0; setting->words && j < setting->count; j++) {
            bool has_gone =
                !setting_has_gap(setting, j) && is_gone(thing->tree, key, setting->words[j]);
            gone += has_gone;
            if (!has_gone || KEYS[key].gap)
                kept[count++] = TEXT_ATOM(has_gone ? KEYS[key].gap : setting->words[j]);
        }
        if (!gone)
            continue;
        g_autoptr(Setting) rest =
            gone < setting->count ? setting_parse(key, kept, count, FROM_MESSAGE, NULL) : NULL;
        if (rest) {
            property_set(thing, rest);
        } else {
            thing_forget(thing, key);
            property_apply(thing, key, pace);
        }
    }
}

// The last step. Things take their turns in one order, so that a seed gives the same draws.
static void bring_up_to_date(Tree *tree, Pace pace, bool is_new_engine, bool have_any_left)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    FOR_ALL_THINGS (thing, tree) {
        if (thing->is_new) {
            thing_start(thing);
        } else {
            if (thing->section || KINDS[thing->kind].is_implicit)
                take_from_scene(thing, pace);
            if (have_any_left)
                forget_the_gone(thing, pace);
            if (is_new_engine)
                (kind_is_player(thing->kind) ? thing_mark : properties_send_all)(thing);
            if (thing->section && thing->row->review)
                thing->row->review(thing);
        }
        thing->is_new = false;
        if (kind_is_player(thing->kind))
            starts_send_ahead(tree, waiting);
    }
    starts_go(tree, waiting);
    FOR_ALL_THINGS (thing, tree)
        thing->earlier = thing->section;
}

Scene *edit_apply(Tree *tree, Scene *scene, Meshes *meshes, bool is_new_engine)
{
    // Nothing is heard before the first frame, nor while the engine is changed.
    Pace pace = tree->has_begun && !is_new_engine ? EDIT_PACE : AT_ONCE;
    bool have_any_left = false;
    saving_keep_reverts(tree, scene);
    for (const KindRow *const *row = tree->rows; *row; row++)
        have_any_left |= take_leave(tree, (*row)->kind, scene, pace);

    Scene *old = tree->scene;
    tree->scene = scene;
    tree->edition++;
    tree->registries[KIND_EMITTER].capacity = (int)scene_number(scene, KEY_EMITTERS);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        bind_sections(tree, kind);
    loader_set_budget(tree->loader, (size_t)scene_number(scene, KEY_MEMORY) << 20);
    sounds_load(tree);
    recipes_renew_all(tree);
    bool has_new_tracer = meshes_adopt(tree, meshes);

    tree->is_editing = true;
    bring_up_to_date(tree, pace, is_new_engine, have_any_left);
    tree->is_editing = false;
    loops_undo(tree);
    if (has_new_tracer)
        tracing_begin(tree);
    players_retry(tree);
    return old;
}

void edit_panic(Tree *tree)
{
    schedule_drop_all(tree->schedule, &tree->timeline.cause);
    for (guint slot = 0; slot < tree->registries[KIND_EMITTER].by_slot->len; slot++)
        if (things_player_at(tree, slot))
            player_stop(things_player_at(tree, slot), 0, END_KILLED);
    FOR_EACH_THING (Thing, scatter, tree, KIND_SCATTER)
        scatter->row->stop(scatter, 0, END_KILLED);
    FOR_EACH_THING (Thing, speaker, tree, KIND_SPEAKER)
        speaker->row->stop(speaker, 0, END_KILLED);
    batch_add(tree, (Command){.type = COMMAND_HUSH});
    strips_renew_plugins(tree);
}

void edit_reset(Tree *tree)
{
    edit_panic(tree);
    FOR_ALL_THINGS (thing, tree) {
        bool stays = thing->section || KINDS[thing->kind].is_implicit;
        for (guint i = 0; stays && thing->settings && i < thing->settings->len; i++)
            saving_note_revert(thing, ((Setting *)thing->settings->pdata[i])->key);
        if (stays && thing->kind == KIND_GEOMETRY)
            saving_note_revert(thing, KEY_SOLID);
        if (thing->is_made)
            thing->row->remove(thing, 0);
        thing->is_new = stays;
    }
    bring_up_to_date(tree, AT_ONCE, false, false);
}
