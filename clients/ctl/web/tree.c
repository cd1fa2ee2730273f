#include "clients/ctl/web/tree.h"

#include <string.h>

#include "clients/ctl/web/census.h"
#include "clients/ctl/web/json.h"
#include "clients/ctl/web/method.h"
#include "protocol/text/name.h"

// Each thing costs the server some forty replies. Past this many of a kind, the rest are empty
// containers until they are asked for by name.
enum { DESCRIBED_MAX = 128 };

typedef struct {
    char **parts; // of the path that was asked for
    Snapshot *census, *values;
    json_t *root;
} Tree;

static char **split_path(const char *path)
{
    g_autofree char *valid = g_utf8_make_valid(path + (*path == '/'), -1);
    if (g_str_has_suffix(valid, "/"))
        valid[strlen(valid) - 1] = '\0';
    return g_strsplit(valid, "/", 0);
}

static char *address_of(Kind kind, const char *name)
{
    return g_build_path("/", "/", KINDS[kind].name, name, NULL);
}

// Whether one of the two paths leads to the other.
static bool is_in_scope(const Tree *tree, Kind kind, const char *name)
{
    g_autofree char *address = address_of(kind, name);
    g_auto(GStrv) parts = split_path(address);
    for (int i = 0; parts[i] && tree->parts[i]; i++)
        if (!name_equal(parts[i], tree->parts[i]))
            return false;
    return true;
}

static json_t *contents_of(json_t *node)
{
    if (!json_object_get(node, "CONTENTS"))
        json_object_set_new(node, "CONTENTS", json_object());
    return json_object_get(node, "CONTENTS");
}

static json_t *new_node(const char *path)
{
    return json_pack("{sssi}", "FULL_PATH", path, "ACCESS", 0);
}

static json_t *make_node(const Tree *tree, const char *address)
{
    g_auto(GStrv) parts = split_path(address);
    g_autoptr(GString) path = g_string_new(NULL);
    json_t *node = tree->root;
    for (char **part = parts; *part; part++) {
        json_t *contents = contents_of(node);
        g_string_append_printf(path, "/%s", *part);
        if (!json_object_get(contents, *part))
            json_object_set_new(contents, *part, new_node(path->str));
        node = json_object_get(contents, *part);
    }
    return node;
}

static json_t *find_child(json_t *node, const char *name)
{
    json_t *contents = json_object_get(node, "CONTENTS");
    for (void *at = json_object_iter(contents); at; at = json_object_iter_next(contents, at))
        if (name_equal(json_object_iter_key(at), name))
            return json_object_iter_value(at);
    return NULL;
}

static json_t *make_container(const Tree *tree, Kind kind, const char *name)
{
    g_autofree char *address = address_of(kind, name);
    json_t *node = make_node(tree, address);
    contents_of(node);
    return node;
}

// An effect answers only for the keys of its type. A compressor's side-chain may have no value.
static bool is_of_another_type(Kind kind, KeyId key, const Entry *entry)
{
    return kind == KIND_EFFECT && key != KEY_CURVES &&
           !entry_reply(entry, key == KEY_SIDECHAIN ? KEY_RATIO : key);
}

static void add_methods(const Tree *tree, Kind kind, const char *name)
{
    const Entry *entry =
        snapshot_find(tree->values, kind, !*name && KINDS[kind].has_main ? MAIN_NAME : name);
    for (KeyId key = 0; key < KEY_COUNT; key++) {
        if (!key_is_offered(key, kind) || !method_exists(key) ||
            is_of_another_type(kind, key, entry))
            continue;
        g_autoptr(GString) address = g_string_new(NULL);
        schema_append_address(address, kind, name, key);
        method_describe(make_node(tree, address->str), key, entry, entry_reply(entry, key));
        if (KEYS[key].alias) {
            g_string_append_printf(address, "/%s", KEYS[key].alias);
            method_describe(make_node(tree, address->str), key, entry, entry_reply(entry, key));
        }
    }
    KeyId stem;
    guint place = 0;
    for (const Message *reply; (reply = entry_next_member(entry, &place, &stem));)
        method_describe(make_node(tree, reply->address), stem, entry, reply);
}

// The names of a kind's things that the path concerns. A kind without names has one thing, "",
// which is also what a kind's main one is called.
static GPtrArray *names_in_scope(const Tree *tree, Kind kind)
{
    GPtrArray *names = g_ptr_array_new();
    if (!kind_is_named(kind) || KINDS[kind].has_main)
        g_ptr_array_add(names, "");
    const GPtrArray *entries = snapshot_entries(tree->census, kind);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (is_in_scope(tree, kind, entry->name))
            g_ptr_array_add(names, entry->name);
    }
    return names;
}

static void queue_values(const Tree *tree, Kind kind, Connection *connection)
{
    g_autoptr(GPtrArray) names = names_in_scope(tree, kind);
    for (guint i = 0; kind != KIND_ROOT && i < MIN(names->len, DESCRIBED_MAX); i++) {
        g_autofree char *thing = address_of(kind, names->pdata[i]);
        g_autofree char *query = g_strconcat(thing, "/*", NULL);
        connection_queue(connection, TIMETAG_NOW, &(Message){.address = query}, NULL);
    }
}

static void add_kind(const Tree *tree, Kind kind)
{
    json_object_set_new(make_container(tree, kind, ""), "DESCRIPTION",
                        json_string(kind == KIND_ROOT ? "earfield" : KINDS[kind].help));
    g_autoptr(GPtrArray) names = names_in_scope(tree, kind);
    for (guint i = 0; i < names->len; i++) {
        if (i < DESCRIBED_MAX)
            add_methods(tree, kind, names->pdata[i]);
        else
            make_container(tree, kind, names->pdata[i]);
    }
}

static bool is_wanted(const Tree *tree, Kind kind)
{
    return kind != KIND_EVENT && is_in_scope(tree, kind, "");
}

static bool ask(const Tree *tree, Connection *connection, GError **error)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (is_wanted(tree, kind) && kind_is_named(kind))
            census_queue(connection, kind, tree->parts[0] ? tree->parts[1] : NULL);
    if (!connection_sync(connection, snapshot_take, tree->census, error))
        return false;
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (is_wanted(tree, kind))
            queue_values(tree, kind, connection);
    return connection_sync(connection, snapshot_take, tree->values, error);
}

bool tree_fetch(Connection *connection, const char *path, json_t **node, GError **error)
{
    g_auto(GStrv) parts = split_path(path);
    g_autoptr(Snapshot) census = snapshot_new(), values = snapshot_new();
    json_auto_t *root = new_node("/");
    const Tree tree = {parts, census, values, root};
    if (!ask(&tree, connection, error))
        return false;
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (is_wanted(&tree, kind))
            add_kind(&tree, kind);
    json_t *found = root;
    for (char **part = parts; *part; part++)
        found = find_child(found, *part);
    *node = json_incref(found);
    return true;
}
