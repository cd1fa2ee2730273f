// The replies to a round of queries, sorted by the thing that they describe.
#pragma once

#include "protocol/osc/message.h"
#include "protocol/schema/schema.h"

typedef struct {
    Kind kind;
    char *name;      // empty where the kind has no names
    GArray *replies; // private
} Entry;

typedef struct Snapshot Snapshot;

Snapshot *snapshot_new(void);
void snapshot_free(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

// A ReplyHandler. It ignores what is not the answer to a query.
void snapshot_take(void *snapshot, const Message *reply);

// Of Entry, in the server's order.
const GPtrArray *snapshot_entries(const Snapshot *snapshot, Kind kind);
const Entry *snapshot_find(const Snapshot *snapshot, Kind kind, const char *name);

// The reply at or after `*place` that is about a member, such as send/hall, or NULL. Start at 0.
const Message *entry_next_member(const Entry *entry, guint *place, KeyId *stem);

// These take a NULL entry, and give NULL, 0 or "" for what is missing.
const Message *entry_reply(const Entry *entry, KeyId key);
double entry_number(const Entry *entry, KeyId key);
const char *entry_text(const Entry *entry, KeyId key);
double reply_number(const Message *reply, int index);
const char *reply_text(const Message *reply, int index);
