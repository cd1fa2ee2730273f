#include "daemon/control/state.h"

void registry_init(Registry *registry, int capacity)
{
    *registry = (Registry){name_table_new(NULL), g_ptr_array_new(),
                           g_array_new(FALSE, FALSE, sizeof(FreeSlot)), capacity};
}

void registry_clear(Registry *registry)
{
    g_hash_table_unref(registry->by_name);
    g_ptr_array_unref(registry->by_slot);
    g_array_unref(registry->free_slots);
}

int registry_room(const Registry *registry)
{
    return registry->capacity - (int)registry->by_slot->len + (int)registry->free_slots->len;
}

uint32_t registry_take_slot(Registry *registry, Thing *thing)
{
    GArray *free_slots = registry->free_slots;
    if (free_slots->len == 0) {
        g_ptr_array_add(registry->by_slot, thing);
        return registry->by_slot->len - 1;
    }
    FreeSlot taken = g_array_index(free_slots, FreeSlot, free_slots->len - 1);
    g_array_set_size(free_slots, free_slots->len - 1);
    thing->not_before = thing->busy_until = MAX(thing->busy_until, taken.busy_until);
    registry->by_slot->pdata[taken.slot] = thing;
    return taken.slot;
}

void registry_free_slot(Registry *registry, uint32_t slot, Frame busy_until)
{
    registry->by_slot->pdata[slot] = NULL;
    g_array_append_vals(registry->free_slots, &(FreeSlot){slot, busy_until}, 1);
}

Thing *thing_new(Control *control, Kind kind, const char *name, size_t size)
{
    Registry *registry = &control->things[kind];
    Thing *thing = g_malloc0(size);
    thing->kind = kind;
    thing->name = g_strdup(name);
    thing->slot = registry_take_slot(registry, thing);
    if (name)
        g_hash_table_insert(registry->by_name, thing->name, thing);
    batch_anchor(control, thing);
    return thing;
}

void thing_free(Control *control, Thing *thing)
{
    Registry *registry = &control->things[thing->kind];
    if (thing->name)
        g_hash_table_remove(registry->by_name, thing->name);
    registry_free_slot(registry, thing->slot, thing->busy_until);
    thing_forget_all(thing);
    g_free(thing->name);
    g_free(thing);
}

void *things_next(const Control *control, Kind kind, const Thing *previous)
{
    const GPtrArray *slots = control->things[kind].by_slot;
    for (guint slot = previous ? previous->slot + 1 : 0; slot < slots->len; slot++) {
        Thing *thing = slots->pdata[slot];
        if (thing && thing->kind == kind)
            return thing;
    }
    return NULL;
}

bool thing_is_present(const Thing *thing)
{
    return thing->section || KINDS[thing->kind].is_implicit || kind_is_player(thing->kind);
}

void *things_find(const Control *control, Kind kind, const char *name)
{
    const Registry *registry = &control->things[kind];
    Thing *thing = kind_is_named(kind) ? g_hash_table_lookup(registry->by_name, name)
                                       : registry->by_slot->pdata[0];
    return thing && thing_is_present(thing) ? thing : NULL;
}

void *things_find_named(const Control *control, const Setting *setting)
{
    return setting ? things_find(control, KEYS[setting->key].refers, setting->words[0]) : NULL;
}

const Setting *thing_own(const Thing *thing, KeyId key)
{
    const Setting *set = settings_find(thing->settings, key);
    return set || !thing->section ? set : settings_find(thing->section->settings, key);
}

const Setting *thing_given(const Thing *thing, KeyId key)
{
    const Setting *own = thing_own(thing, key);
    return own || !thing->sound || !key_belongs(key, thing->kind) ? own
                                                                  : thing_own(thing->sound, key);
}

const Setting *thing_get(const Thing *thing, KeyId key)
{
    const Setting *given = thing_given(thing, key);
    return given ? given : setting_default(key);
}

double thing_number(const Control *control, const Thing *thing, KeyId key, int index)
{
    const Setting *given = thing_given(thing, key);
    if (given)
        return given->numbers[index];
    const Setting *initial = setting_default(key);
    double scale = KEYS[key].is_distance ? control->scene->world.units_per_metre : 1;
    return initial ? initial->numbers[index] * scale : 0;
}

Vec3 thing_point(const Control *control, const Thing *thing, KeyId key)
{
    const Setting *setting = thing_get(thing, key);
    const Basis *axes = &control->scene->world.axes;
    if (setting)
        return vec3_from(setting->numbers);
    return key == KEY_FORWARD ? axes->forward : key == KEY_UP ? axes->up : (Vec3){0};
}

static int find_family(const GPtrArray *settings, KeyId family)
{
    for (guint i = 0; settings && i < settings->len; i++)
        if (key_family(((const Setting *)settings->pdata[i])->key) == family)
            return (int)i;
    return -1;
}

static const Setting *family_in(const GPtrArray *settings, KeyId family)
{
    int index = find_family(settings, family);
    return settings && index >= 0 ? settings->pdata[index] : NULL;
}

const Setting *thing_family(const Thing *thing, KeyId family)
{
    const Setting *set = family_in(thing->settings, family);
    return set || !thing->section ? set : family_in(thing->section->settings, family);
}

void thing_store(Thing *thing, const Setting *setting)
{
    Setting *kept = setting_ref(setting);
    int index = find_family(thing->settings, key_family(setting->key));
    if (index >= 0) {
        setting_unref(thing->settings->pdata[index]);
        thing->settings->pdata[index] = kept;
        return;
    }
    if (!thing->settings)
        thing->settings = settings_new();
    g_ptr_array_add(thing->settings, kept);
}

void thing_store_numbers(Thing *thing, KeyId key, const double *numbers, int count)
{
    g_autoptr(Setting) setting = setting_of_numbers(key, numbers, count);
    thing_store(thing, setting);
}

void thing_forget(Thing *thing, KeyId key)
{
    int index = find_family(thing->settings, key_family(key));
    if (index >= 0)
        g_ptr_array_remove_index(thing->settings, index);
}

void thing_forget_all(Thing *thing)
{
    g_clear_pointer(&thing->settings, g_ptr_array_unref);
    g_clear_pointer(&thing->changes, g_array_unref);
}

Glide *thing_glide(const Thing *thing, KeyId key)
{
    for (guint i = 0; thing->changes && i < thing->changes->len; i++)
        if (g_array_index(thing->changes, Change, i).key == key)
            return &g_array_index(thing->changes, Change, i).glide;
    return NULL;
}

Glide *thing_add_glide(Thing *thing, KeyId key, float value)
{
    if (!thing->changes)
        thing->changes = g_array_sized_new(FALSE, FALSE, sizeof(Change), 1);
    g_array_append_vals(thing->changes, &(Change){key, glide_holding(value)}, 1);
    return thing_glide(thing, key);
}

void thing_forget_glide(Thing *thing, KeyId key)
{
    for (guint i = 0; thing->changes && i < thing->changes->len; i++)
        if (g_array_index(thing->changes, Change, i).key == key)
            g_array_remove_index(thing->changes, i);
}
