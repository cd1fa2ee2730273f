#include "daemon/control/things/users.h"

enum { SLACK = 16 };

// A user is kept by its place, since it may be freed without a word.
typedef struct {
    Kind kind;
    uint32_t slot;
} Place;

// `places` may have repeats and former users, until it grows to `tidy_at` or is read.
typedef struct {
    GArray *places;
    guint tidy_at;
} Users;

static void free_users(gpointer users)
{
    g_array_unref(((Users *)users)->places);
    g_free(users);
}

// Returns how many things of `*kind` the setting uses.
static int find_used(const Setting *setting, Kind *kind, const char *const **names)
{
    const Key *key = &KEYS[setting->key];
    *kind = key->member ? key->member_of : key->refers;
    *names = key->member ? &key->member : (const char *const *)setting->words;
    if (key->member)
        return *kind == KIND_PARAM;
    return *kind == KIND_PATH || setting->key == KEY_PARTS ? setting->count : 0;
}

static bool any_uses(const GPtrArray *settings, Kind wanted, const char *name)
{
    for (guint i = 0; settings && i < settings->len; i++) {
        Kind kind;
        const char *const *names;
        int count = find_used(settings->pdata[i], &kind, &names);
        for (int j = 0; j < count && kind == wanted; j++)
            if (name_equal(names[j], name))
                return true;
    }
    return false;
}

static Thing *thing_at(const Tree *tree, Place place)
{
    Thing *thing = tree->registries[place.kind].by_slot->pdata[place.slot];
    return thing && thing->kind == place.kind ? thing : NULL;
}

static int compare_places(gconstpointer first, gconstpointer second)
{
    const Place *a = first, *b = second;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (int)a->slot - (int)b->slot;
}

static void tidy(Users *users, const Tree *tree, Kind kind, const char *name)
{
    g_array_sort(users->places, compare_places);
    Place *places = (Place *)users->places->data;
    guint kept = 0;
    for (guint i = 0; i < users->places->len; i++) {
        const Thing *user = thing_at(tree, places[i]);
        if (!user || (kept && compare_places(&places[kept - 1], &places[i]) == 0))
            continue;
        if (any_uses(user->settings, kind, name) ||
            (user->section && any_uses(user->section->settings, kind, name)))
            places[kept++] = places[i];
    }
    g_array_set_size(users->places, kept);
    users->tidy_at = 2 * kept + SLACK;
}

static void add_user(const Thing *user, Kind kind, const char *name)
{
    GHashTable **table = &user->tree->registries[kind].users;
    if (!*table)
        *table = g_hash_table_new_full(name_hash_func, name_equal_func, g_free, free_users);
    Users *users = g_hash_table_lookup(*table, name);
    if (!users) {
        users = g_new(Users, 1);
        *users = (Users){g_array_new(FALSE, FALSE, sizeof(Place)), SLACK};
        g_hash_table_insert(*table, g_strdup(name), users);
    }
    if (users->places->len >= users->tidy_at)
        tidy(users, user->tree, kind, name);
    g_array_append_vals(users->places, &((Place){user->kind, user->slot}), 1);
}

void users_note(const Thing *user, const Setting *setting)
{
    Kind kind;
    const char *const *names;
    for (int i = 0, count = find_used(setting, &kind, &names); i < count; i++)
        add_user(user, kind, names[i]);
}

GPtrArray *users_of(const Thing *used)
{
    GHashTable *table = used->tree->registries[used->kind].users;
    Users *users = table ? g_hash_table_lookup(table, used->name) : NULL;
    GPtrArray *things = g_ptr_array_new();
    if (users)
        tidy(users, used->tree, used->kind, used->name);
    for (guint i = 0; users && i < users->places->len; i++)
        g_ptr_array_add(things, thing_at(used->tree, g_array_index(users->places, Place, i)));
    return things;
}
