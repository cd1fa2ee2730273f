// When a dump carries the state across an edit, to a new engine or past a restart, the edit must
// still win as it does in a reload.

#include "daemon/control/state.h"

static void forget(Control *control, Thing *thing, KeyId key)
{
    (void)control;
    thing_forget(thing, key);
    thing_forget_glide(thing, key);
    if (key == KEY_SOUND && kind_is_player(thing->kind))
        ((Player *)thing)->starts_over = true;
}

static void make_way(Control *control, Thing *thing, const Section *new)
{
    if (new || !thing->section || KINDS[thing->kind].is_implicit)
        return edits_visit(control, thing, thing->section, new, forget);
    thing_forget_all(thing);
    // Nothing names these, and the tracer goes on reading their sections.
    if (thing->kind == KIND_GEOMETRY || thing->kind == KIND_DETECTOR)
        return;
    thing->section = NULL;
    if (kind_is_player(thing->kind) || thing->kind == KIND_SOUND || thing->kind == KIND_SCATTER)
        edits_take_away(control, thing);
}

static void record(Control *control, const Thing *thing, KeyId key)
{
    g_autoptr(GString) address = g_string_new(NULL);
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    schema_append_address(address, thing->kind, thing->name, key);
    if (key_is_readable(key))
        value_append(control, thing, key, atoms);
    if (KEYS[key].type == TYPE_NAMES && atoms->len == 0)
        g_array_append_vals(atoms, &TEXT_ATOM(""), 1);
    control->host.record(control->host.context,
                         &(Message){address->str, (int)atoms->len, (Atom *)atoms->data},
                         control->now);
}

static void overrule(Control *control, Thing *thing, KeyId key)
{
    bool restarts = key == KEY_SOUND && kind_is_player(thing->kind);
    if (KEYS[key].access != ACCESS_PROPERTY || !(thing->settings || restarts))
        return;
    edits_apply(control, thing, key, AT_ONCE);
    if (control->host.record)
        record(control, thing, key);
    if (control->host.record && restarts)
        record(control, thing, KEY_PLAY);
}

typedef void Comparison(Control *control, Thing *thing, const Section *other);

static void compare_with(Control *control, const Scene *scene, Comparison *compare)
{
    for (const Kind *kind = STAGING_ORDER; *kind != KIND_COUNT; kind++)
        FOR_EACH_THING (Thing, thing, control, *kind)
            if (thing->name || !kind_is_named(*kind))
                compare(control, thing, scene_find(scene, *kind, thing->name));
}

void staging_make_way(Control *control, const Scene *scene)
{
    compare_with(control, scene, make_way);
}

static void overrule_edited(Control *control, Thing *thing, const Section *old)
{
    if (thing->section)
        edits_visit(control, thing, old, thing->section, overrule);
}

void control_prefer_edits(Control *control, const Scene *earlier)
{
    batch_begin(control, control->now, &(Cause){0});
    compare_with(control, earlier, overrule_edited);
    batch_commit(control);
}
