#include "clients/ctl/snapshot.h"

#include "protocol/schema/request.h"

typedef struct {
    KeyId key;
    Message *message;
} Reply;

struct Snapshot {
    GPtrArray *entries[KIND_COUNT];
    GHashTable *by_name[KIND_COUNT];
};

static void free_entry(gpointer data)
{
    Entry *entry = data;
    for (guint i = 0; i < entry->replies->len; i++)
        g_free(g_array_index(entry->replies, Reply, i).message);
    g_array_unref(entry->replies);
    g_free(entry->name);
    g_free(entry);
}

Snapshot *snapshot_new(void)
{
    Snapshot *snapshot = g_new(Snapshot, 1);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        snapshot->entries[kind] = g_ptr_array_new_with_free_func(free_entry);
        snapshot->by_name[kind] = name_table_new(NULL);
    }
    return snapshot;
}

void snapshot_free(Snapshot *snapshot)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        g_hash_table_unref(snapshot->by_name[kind]);
        g_ptr_array_unref(snapshot->entries[kind]);
    }
    g_free(snapshot);
}

static Entry *find_or_add(Snapshot *snapshot, Kind kind, const char *name)
{
    Entry *entry = g_hash_table_lookup(snapshot->by_name[kind], name);
    if (entry)
        return entry;
    entry = g_new(Entry, 1);
    *entry = (Entry){kind, g_strdup(name), g_array_new(FALSE, FALSE, sizeof(Reply))};
    g_ptr_array_add(snapshot->entries[kind], entry);
    g_hash_table_insert(snapshot->by_name[kind], entry->name, entry);
    return entry;
}

void snapshot_take(void *snapshot, const Message *reply)
{
    Request query;
    if (request_parse(&query, &(Message){.address = reply->address}, FROM_MESSAGE, NULL) &&
        !query.setting && !query.key_pattern) {
        Entry *entry = find_or_add(snapshot, query.kind, query.name ? query.name : "");
        g_array_append_vals(entry->replies, &(Reply){query.key, message_copy(reply)}, 1);
    }
    request_clear(&query);
}

const GPtrArray *snapshot_entries(const Snapshot *snapshot, Kind kind)
{
    return snapshot->entries[kind];
}

const Entry *snapshot_find(const Snapshot *snapshot, Kind kind, const char *name)
{
    return g_hash_table_lookup(snapshot->by_name[kind], name);
}

const Message *entry_next_member(const Entry *entry, guint *place, KeyId *stem)
{
    while (entry && *place < entry->replies->len) {
        const Reply *reply = &g_array_index(entry->replies, Reply, (*place)++);
        *stem = reply->key;
        if (KEYS[reply->key].is_stem)
            return reply->message;
    }
    return NULL;
}

const Message *entry_reply(const Entry *entry, KeyId key)
{
    for (guint i = 0; entry && i < entry->replies->len; i++)
        if (g_array_index(entry->replies, Reply, i).key == key)
            return g_array_index(entry->replies, Reply, i).message;
    return NULL;
}

double entry_number(const Entry *entry, KeyId key)
{
    return reply_number(entry_reply(entry, key), 0);
}

const char *entry_text(const Entry *entry, KeyId key)
{
    return reply_text(entry_reply(entry, key), 0);
}

double reply_number(const Message *reply, int index)
{
    double number;
    bool has_one = reply && index < reply->count && atom_to_number(reply->atoms + index, &number);
    return has_one ? number : 0;
}

const char *reply_text(const Message *reply, int index)
{
    bool has_one = reply && index < reply->count && reply->atoms[index].type == ATOM_TEXT;
    return has_one ? reply->atoms[index].text : "";
}
