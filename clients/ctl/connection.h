// A client's TCP connection to the server. It reads while it writes, so neither side can jam.
#pragma once

#include "protocol/error.h"
#include "protocol/osc/message.h"
#include "protocol/osc/packet.h"

typedef struct {
    const char *address; // HOST:PORT
    double patience;     // seconds of silence after which it counts as absent
    const char *output;  // that queries are about, or NULL for main
} Target;

typedef struct Connection Connection;

// The reply lasts until it returns. It may queue messages, but not wait.
typedef void ReplyHandler(void *context, const Message *reply);

Connection *connection_open(const Target *target, GError **error);
// Whatever has not been synced may be lost.
void connection_close(Connection *connection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Connection, connection_close)

// For a poll() of the caller's own, which connection_poll() with no timeout then follows.
int connection_fd(const Connection *connection);

// Queues a message for that time, or for TIMETAG_NOW. Refuses only one that is too long.
bool connection_queue(Connection *connection, Timetag time, const Message *message, GError **error);

// Writes what is queued, waits at most that long for replies, and hands over those that came.
bool connection_poll(Connection *connection, int timeout_ms, ReplyHandler *handler, void *context,
                     GError **error);

// Polls until all that was queued for now has taken effect.
bool connection_sync(Connection *connection, ReplyHandler *handler, void *context, GError **error);

// The same, but it waits for no other client's loads.
bool connection_confirm(Connection *connection, ReplyHandler *handler, void *context,
                        GError **error);

// Sends one message and waits for it alone. Refusals become an error of the domain SERVER_REFUSAL.
bool connection_request(Connection *connection, const Message *message, ReplyHandler *handler,
                        void *context, GError **error);

// The same, and returns the replies as an array of Message, or NULL.
GPtrArray *connection_ask(Connection *connection, const Message *message, GError **error);

#define SERVER_REFUSAL g_quark_from_static_string("earfield-server-refusal")

// Whether it is `/error ADDRESS TEXT`, in which case both atoms are text.
bool reply_is_refusal(const Message *reply);
// The text that an answer to /server/sync or /server/confirm carries, or NULL.
const char *reply_sync_token(const Message *reply);
