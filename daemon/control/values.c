// The values that the control thread knows, as atoms.

#include "daemon/control/state.h"

static void append(GArray *atoms, Atom atom)
{
    g_array_append_val(atoms, atom);
}

static void append_point(GArray *atoms, Vec3 point)
{
    append(atoms, DOUBLE_ATOM(point.x));
    append(atoms, DOUBLE_ATOM(point.y));
    append(atoms, DOUBLE_ATOM(point.z));
}

static Atom status_of(Control *control, KeyId key)
{
    HostStatus host = {0};
    if (control->host.status)
        control->host.status(control->host.context, &host);
    if (key == KEY_STATUS_LOAD)
        return FLOAT_ATOM(host.load);
    const int64_t counts[KEY_COUNT] = {
        [KEY_STATUS_XRUNS] = host.xruns,
        [KEY_STATUS_DROPPED] = host.dropped,
        [KEY_STATUS_ERRORS] = control->errors,
        [KEY_STATUS_SCHEDULED] = control->schedule.messages,
        [KEY_STATUS_MEMORY] = (int64_t)(loader_memory(control->loader) >> 20),
        [KEY_STATUS_RATE] = control->rate,
        [KEY_STATUS_PERIOD] = host.period,
        [KEY_STATUS_BOOT_ID] = control->boot_id,
    };
    return INTEGER_ATOM(counts[key] & INT32_MAX);
}

static void append_listener(Control *control, const Thing *listener, KeyId key, GArray *atoms)
{
    Vec3 place = thing_point(control, listener, KEY_POSITION);
    Vec3 forward = thing_point(control, listener, KEY_FORWARD);
    if (key == KEY_TARGET)
        append_point(atoms, vec3_add(place, vec3_scale(forward, control->target_distance)));
    if (key == KEY_POSITION || key == KEY_POSE)
        append_point(atoms, place);
    if (key == KEY_FORWARD || key == KEY_POSE)
        append_point(atoms, forward);
    if (key == KEY_UP || key == KEY_POSE)
        append_point(atoms, thing_point(control, listener, KEY_UP));
}

static void append_tags(const Thing *thing, GArray *atoms)
{
    const Setting *inherited = thing->sound ? thing_own(thing->sound, KEY_TAGS) : NULL;
    const Setting *own = thing_own(thing, KEY_TAGS);
    for (int i = 0; inherited && i < inherited->count; i++)
        append(atoms, TEXT_ATOM(inherited->words[i]));
    for (int i = 0; own && i < own->count; i++) {
        bool is_new = true;
        for (int j = 0; inherited && j < inherited->count; j++)
            is_new &= !name_equal(own->words[i], inherited->words[j]);
        if (is_new)
            append(atoms, TEXT_ATOM(own->words[i]));
    }
}

static void append_setting(Control *control, const Thing *thing, KeyId key, GArray *atoms)
{
    const Setting *setting = thing_get(thing, key);
    bool is_zone = key_family(key) == KEY_SPHERE;
    if (!setting || (is_zone && setting != thing_family(thing, KEY_SPHERE)))
        return;
    if (KEYS[key].is_distance)
        for (int i = 0; i < setting->count; i++)
            append(atoms, DOUBLE_ATOM(thing_number(control, thing, key, i)));
    else
        setting_append_atoms(setting, ATOM_DOUBLE, atoms);
}

static double occlusion_of(Control *control, const Thing *thing)
{
    if (!kind_is_player(thing->kind) || thing_number(control, thing, KEY_OCCLUSION, 0) != THE_WORD)
        return property_value(control, thing, KEY_OCCLUSION);
    double db = ((const Player *)thing)->occlusion_db;
    return db < 0 ? db / MIN(db, scene_number(control->scene, KEY_OCCLUSION_DB)) : 0;
}

// A gain has only a float's digits, and -6 dB must read back as -6.
static double db_of(const Control *control, const Thing *thing)
{
    double db = fmax(SILENCE_DB, 20 * log10(property_value(control, thing, KEY_GAIN)));
    return round(db * 1e5) / 1e5 + 0; // never -0
}

void value_append(Control *control, const Thing *thing, KeyId key, GArray *atoms)
{
    if (thing->kind == KIND_STATUS)
        return append(atoms, status_of(control, key));
    if (thing->kind == KIND_LISTENER)
        return append_listener(control, thing, key, atoms);
    switch (key) {
    case KEY_DB:
        return append(atoms, FLOAT_ATOM(db_of(control, thing)));
    case KEY_TAG_STATE:
        return append(atoms, TEXT_ATOM(KEYS[key].choices[tag_state(control, (const Tag *)thing)]));
    case KEY_CLOCK_PLACE:
        append(atoms, INTEGER_ATOM(clock_place(control).bar));
        return append(atoms, FLOAT_ATOM(clock_place(control).beat));
    case KEY_STEPS:
        return append(atoms, INTEGER_ATOM(thing->section->settings->len));
    case KEY_TAGS:
        return append_tags(thing, atoms);
    case KEY_BUS:
        if (thing->kind == KIND_SOUND)
            return append_setting(control, thing, key, atoms);
        return append(atoms, TEXT_ATOM(traits_bus(control, thing)->name));
    case KEY_PARENT:
        if (thing->slot != BUS_MASTER)
            append_setting(control, thing, key, atoms);
        return;
    case KEY_FORWARD:
        return append_point(atoms, thing_point(control, thing, key));
    case KEY_MIN_DISTANCE:
        return append(atoms, FLOAT_ATOM(traits_rolloff(control, thing).min_distance));
    case KEY_MAX_DISTANCE: {
        float distance = traits_rolloff(control, thing).max_distance;
        return append(atoms, FLOAT_ATOM(isfinite(distance) ? distance : 0));
    }
    case KEY_OCCLUSION:
        return append(atoms, DOUBLE_ATOM(occlusion_of(control, thing)));
    default:
        if (property_glides(thing, key))
            return append(atoms, DOUBLE_ATOM(property_value(control, thing, key)));
        return append_setting(control, thing, key, atoms);
    }
}
