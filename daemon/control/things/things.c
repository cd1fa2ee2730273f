#include "daemon/control/things/things.h"

#include "protocol/osc/pattern.h"

void things_init(Tree *tree, const KindRow *const *rows)
{
    tree->rows = rows;
    for (; *rows; rows++)
        tree->registries[(*rows)->kind] =
            (Registry){*rows, name_table_new(NULL), .by_slot = g_ptr_array_new(),
                       .free_slots = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                       .capacity = MAX(KINDS[(*rows)->kind].most, 1)};
    tree->batch = (Batch){g_array_new(FALSE, FALSE, sizeof(Command)), g_ptr_array_new()};
}

// Players go first, since they are members of other things.
void things_clear(Tree *tree)
{
    for (guint slot = 0; slot < tree->registries[KIND_EMITTER].by_slot->len; slot++)
        if (things_player_at(tree, slot))
            thing_free(things_player_at(tree, slot));
    for (Registry *registry = tree->registries; registry < tree->registries + KIND_COUNT;
         registry++) {
        for (guint slot = 0; slot < registry->by_slot->len; slot++)
            if (registry->by_slot->pdata[slot])
                thing_free(registry->by_slot->pdata[slot]);
        g_hash_table_unref(registry->by_name);
        g_clear_pointer(&registry->users, g_hash_table_unref);
        g_ptr_array_unref(registry->by_slot);
        g_array_unref(registry->free_slots);
    }
    g_array_unref(tree->batch.commands);
    g_ptr_array_unref(tree->batch.dirty);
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
    uint32_t slot = g_array_index(free_slots, uint32_t, free_slots->len - 1);
    g_array_set_size(free_slots, free_slots->len - 1);
    registry->by_slot->pdata[slot] = thing;
    return slot;
}

void registry_free_slot(Registry *registry, uint32_t slot)
{
    registry->by_slot->pdata[slot] = NULL;
    g_array_append_val(registry->free_slots, slot);
}

Thing *thing_blank(Tree *tree, Kind kind, char *name)
{
    const KindRow *row = tree->registries[kind].row;
    Thing *thing = g_malloc0(MAX(row->size, sizeof(Thing)));
    *thing = (Thing){tree, row, kind, .name = name};
    return thing;
}

Thing *thing_new(Tree *tree, Kind kind, const char *name)
{
    Thing *thing = thing_blank(tree, kind, g_strdup(name));
    thing->slot = thing->engine_slot = registry_take_slot(&tree->registries[kind], thing);
    if (name)
        g_hash_table_insert(tree->registries[kind].by_name, thing->name, thing);
    if (thing->row->create)
        thing->row->create(thing);
    return thing;
}

void thing_free(Thing *thing)
{
    Registry *registry = &thing->tree->registries[thing->kind];
    if (thing->row->free)
        thing->row->free(thing);
    if (thing->is_dirty)
        g_ptr_array_remove(thing->tree->batch.dirty, thing);
    if (thing->name)
        g_hash_table_remove(registry->by_name, thing->name);
    registry_free_slot(registry, thing->slot);
    thing_forget_all(thing);
    g_free(thing->name);
    g_free(thing);
}

void thing_forget_all(Thing *thing)
{
    g_clear_pointer(&thing->settings, g_ptr_array_unref);
    g_clear_pointer(&thing->glides, g_array_unref);
    journey_free(g_steal_pointer(&thing->travel.journey));
}

void thing_mark(Thing *thing)
{
    if (thing->is_dirty || !thing->row->lend)
        return;
    thing->is_dirty = true;
    g_ptr_array_add(thing->tree->batch.dirty, thing);
}

// The emitters' slots hold the ambiences too.
void *things_from(const Tree *tree, Kind kind, uint32_t slot)
{
    for (const GPtrArray *slots = tree->registries[kind].by_slot; slot < slots->len; slot++) {
        Thing *thing = slots->pdata[slot];
        if (thing && thing->kind == kind)
            return thing;
    }
    return NULL;
}

void *things_find(const Tree *tree, Kind kind, const char *name)
{
    const Registry *registry = &tree->registries[kind];
    Thing *thing = kind_is_named(kind) && name ? g_hash_table_lookup(registry->by_name, name)
                                               : registry->by_slot->pdata[0];
    return thing && thing_is_present(thing) ? thing : NULL;
}

void *things_find_named(const Tree *tree, const Setting *setting)
{
    return setting ? things_find(tree, KEYS[setting->key].refers, setting->words[0]) : NULL;
}

void *things_player_at(const Tree *tree, uint32_t emitter)
{
    return tree->registries[KIND_EMITTER].by_slot->pdata[emitter];
}

bool thing_matches(const Thing *thing, const Request *request)
{
    return (thing->row->is_visible ? thing->row->is_visible : thing_is_present)(thing) &&
           (thing->kind == KIND_SPEAKER && thing->section
                ? section_matches(thing->section, request->name)
                : pattern_matches(request->name, thing->name));
}

Thing *things_match(const Tree *tree, const Request *request, uint32_t slot)
{
    if (!request->is_pattern)
        return slot == 0 ? things_find(tree, request->kind, request->name) : NULL;
    Thing *thing = things_from(tree, request->kind, slot);
    while (thing && !thing_matches(thing, request))
        thing = things_from(tree, request->kind, thing->slot + 1);
    return thing;
}

GPtrArray *thing_members(const Thing *thing)
{
    GPtrArray *members = g_ptr_array_sized_new(thing->members.length);
    for (const GList *link = thing->members.head; link; link = link->next)
        g_ptr_array_add(members, link->data);
    return members;
}
