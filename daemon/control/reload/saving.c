#include "daemon/control/reload/saving.h"

#include "daemon/control/level/geometry.h"
#include "daemon/control/things/values.h"

static bool check_new_section(const Thing *thing, const Section *section, GError **error)
{
    for (guint i = 0; i < section->settings->len; i++) {
        const Setting *setting = section->settings->pdata[i];
        g_autoptr(Setting) value = thing_present_value(thing, setting->key);
        if (setting->is_shared && !value)
            return refuse(error,
                          "the wildcard's line %d would give [%s %s] a %s, and it has none; send "
                          "it one, or narrow the wildcard",
                          setting->line, KINDS[thing->kind].name, thing->name,
                          KEYS[setting->key].name);
    }
    return true;
}

bool saving_check(const Tree *tree, const Scene *scene, GError **error)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        for (guint i = 0; i < scene->sections[kind]->len; i++) {
            const Section *section = scene->sections[kind]->pdata[i];
            const Thing *thing = things_find(tree, kind, section->name);
            bool is_spawned = thing && !thing->section && (kind_is_player(kind) || thing->is_made);
            if (is_spawned && !check_new_section(thing, section, error))
                return false;
        }
    }
    return true;
}

// It names no thing by pointer, as the thing may be freed.
typedef union {
    struct {
        uint64_t kind : 8, slot : 24, key : 32;
    };
    gint64 bits;
} Revert;

void saving_note_revert(Thing *thing, KeyId key)
{
    Tree *tree = thing->tree;
    if (!thing->name && kind_is_player(thing->kind))
        return;
    if (!tree->reverts)
        tree->reverts = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_hash_table_add(tree->reverts,
                     g_memdup2(&(Revert){{thing->kind, thing->slot, key}}, sizeof(Revert)));
}

static void keep_revert(Thing *thing, KeyId key, const Section *new)
{
    // A parameter's value is saved as its default.
    KeyId saved_key = key == KEY_VALUE ? KEY_DEFAULT : key;
    const Setting *written = settings_find_family(new->settings, saved_key);
    const Setting *old =
        thing->section ? settings_find_family(thing->section->settings, saved_key) : NULL;
    if (!written || setting_equal(written, old) || settings_find_family(thing->settings, key) ||
        settings_find_family(thing->settings, saved_key))
        return;
    g_autoptr(Setting) value = thing_present_value(thing, saved_key);
    if (key == KEY_SOLID)
        geometry_keep_box((Geometry *)thing);
    else if (value && key == KEY_VALUE)
        thing_store_numbers(thing, key, value->numbers, 1);
    else if (value)
        thing_store(thing, value);
}

void saving_keep_reverts(Tree *tree, const Scene *scene)
{
    if (!tree->reverts || tree->is_refreshing)
        return;
    g_autoptr(GHashTable) reverts = g_steal_pointer(&tree->reverts);
    g_autoptr(GList) all = tree->is_saved ? g_hash_table_get_keys(reverts) : NULL;
    for (const GList *link = all; link; link = link->next) {
        const Revert *each = link->data;
        Thing *thing = things_from(tree, each->kind, each->slot);
        bool is_there =
            thing && thing->slot == each->slot && (thing->name || !kind_is_player(thing->kind));
        const Section *new = is_there ? scene_find(scene, thing->kind, thing->name) : NULL;
        if (new)
            keep_revert(thing, each->key, new);
    }
}
