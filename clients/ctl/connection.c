#include "clients/ctl/connection.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "protocol/osc/endpoint.h"
#include "protocol/osc/framing.h"
#include "protocol/osc/outbox.h"

struct Connection {
    Target target;
    int fd;
    Outbox output;
    Deframer input;
    Packet received;
    int64_t last_heard;
    unsigned syncs;
};

// Returns 0, or an errno.
static int connect_within(int fd, const struct addrinfo *address, double seconds)
{
    if (connect(fd, address->ai_addr, address->ai_addrlen) && errno != EINPROGRESS)
        return errno;
    if (poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, (int)(seconds * 1000)) <= 0)
        return ETIMEDOUT;
    int cause;
    socklen_t size = sizeof cause;
    return getsockopt(fd, SOL_SOCKET, SO_ERROR, &cause, &size) ? errno : cause;
}

static int connect_to_any(const Target *target, const struct addrinfo *addresses, GError **error)
{
    int cause = 0;
    for (const struct addrinfo *each = addresses; each; each = each->ai_next) {
        int fd = socket(each->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        cause = fd < 0 ? errno : connect_within(fd, each, target->patience);
        if (!cause)
            return fd;
        if (fd >= 0)
            close(fd);
    }
    (void)refuse(error,
                 "no server answers at %s: %s; start one with `earfield run SCENE`, or name "
                 "another with --to",
                 target->address, g_strerror(cause));
    return -1;
}

static struct addrinfo *look_up(const Target *target, GError **error)
{
    Endpoint endpoint;
    if (!endpoint_parse(&endpoint, target->address, error))
        return NULL;
    g_autofree char *port = g_strdup_printf("%d", endpoint.port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int cause = getaddrinfo(endpoint.host, port, &hints, &found);
    if (!cause)
        return found;
    return refuse_null(error, "cannot find the host \"%s\": %s", endpoint.host,
                       gai_strerror(cause));
}

Connection *connection_open(const Target *target, GError **error)
{
    struct addrinfo *addresses = look_up(target, error);
    if (!addresses)
        return NULL;
    int fd = connect_to_any(target, addresses, error);
    freeaddrinfo(addresses);
    if (fd < 0)
        return NULL;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    // Closing then resets, which tells the server at once that nobody is listening any more.
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    Connection *connection = g_new(Connection, 1);
    *connection = (Connection){.target = *target, .fd = fd};
    deframer_init(&connection->input);
    packet_init(&connection->received);
    return connection;
}

void connection_close(Connection *connection)
{
    close(connection->fd);
    outbox_clear(&connection->output);
    deframer_clear(&connection->input);
    packet_clear(&connection->received);
    g_free(connection);
}

int connection_fd(const Connection *connection)
{
    return connection->fd;
}

bool connection_queue(Connection *connection, Timetag time, const Message *message, GError **error)
{
    g_autoptr(GByteArray) packet = g_byte_array_new();
    if (time == TIMETAG_NOW) {
        osc_append_message(packet, message);
    } else {
        osc_begin_bundle(packet, time);
        osc_append_element(packet, message);
    }
    if (packet->len > OSC_PACKET_MAX)
        return refuse(error, "a message may have at most %d bytes", OSC_PACKET_MAX);
    framing_append(outbox_tail(&connection->output), FRAMING_LENGTH, packet->data, packet->len);
    return true;
}

static bool refuse_lost(const Connection *connection, GError **error)
{
    return refuse(error,
                  "the server at %s closed the connection; it has stopped, or its log says why",
                  connection->target.address);
}

static bool handle_bytes(Connection *connection, const guint8 *bytes, const guint8 *end,
                         ReplyHandler *handler, void *context)
{
    FrameStatus status;
    while ((status = deframer_take(&connection->input, &bytes, end, NULL)) == FRAME_WHOLE) {
        const GByteArray *packet = connection->input.packet;
        if (!packet_decode(&connection->received, packet->data, packet->len, NULL))
            return false;
        for (guint i = 0; handler && i < connection->received.messages->len; i++)
            handler(context, &g_array_index(connection->received.messages, Message, i));
    }
    return status == FRAME_PARTIAL;
}

bool connection_poll(Connection *connection, int timeout_ms, ReplyHandler *handler, void *context,
                     GError **error)
{
    if (!outbox_flush(&connection->output, connection->fd))
        return refuse_lost(connection, error);
    short events = POLLIN | (outbox_size(&connection->output) ? POLLOUT : 0);
    poll(&(struct pollfd){.fd = connection->fd, .events = events}, 1, MAX(timeout_ms, 0));
    guint8 bytes[1 << 16];
    ssize_t size = recv(connection->fd, bytes, sizeof bytes, 0);
    if (size <= 0)
        return (size < 0 && (errno == EAGAIN || errno == EINTR)) || refuse_lost(connection, error);
    if (!handle_bytes(connection, bytes, bytes + size, handler, context))
        return refuse(error, "what answers at %s is not earfield: it does not speak OSC",
                      connection->target.address);
    connection->last_heard = g_get_monotonic_time(); // a handler may have waited on a pager
    return true;
}

bool reply_is_refusal(const Message *reply)
{
    return !strcmp(reply->address, "/error") && reply->count == 2 &&
           reply->atoms[0].type == ATOM_TEXT && reply->atoms[1].type == ATOM_TEXT;
}

const char *reply_sync_token(const Message *reply)
{
    bool has_token =
        (!strcmp(reply->address, "/server/sync") || !strcmp(reply->address, "/server/confirm")) &&
        reply->count == 1 && reply->atoms[0].type == ATOM_TEXT;
    return has_token ? reply->atoms[0].text : NULL;
}

typedef struct {
    ReplyHandler *handler;
    void *context;
    char token[32];
    bool is_answered;
} Sync;

static void await_token(void *context, const Message *reply)
{
    Sync *wait = context;
    if (!g_strcmp0(reply_sync_token(reply), wait->token))
        wait->is_answered = true;
    else if (wait->handler)
        wait->handler(wait->context, reply);
}

static bool await_echo(Connection *connection, const char *address, ReplyHandler *handler,
                       void *context, GError **error)
{
    Sync wait = {.handler = handler, .context = context};
    g_snprintf(wait.token, sizeof wait.token, "earfieldctl-sync-%u", ++connection->syncs);
    connection_queue(connection, TIMETAG_NOW, &MESSAGE(address, TEXT_ATOM(wait.token)), NULL);
    connection->last_heard = g_get_monotonic_time();
    while (!wait.is_answered) {
        double silence = (double)(g_get_monotonic_time() - connection->last_heard) / 1e6;
        double left = connection->target.patience - silence;
        if (left <= 0)
            return refuse(error,
                          "no answer from %s in %g s; if the server is only busy, give a longer "
                          "--timeout",
                          connection->target.address, connection->target.patience);
        if (!connection_poll(connection, (int)(left * 1000) + 1, await_token, &wait, error))
            return false;
    }
    return true;
}

bool connection_sync(Connection *connection, ReplyHandler *handler, void *context, GError **error)
{
    return await_echo(connection, "/server/sync", handler, context, error);
}

bool connection_confirm(Connection *connection, ReplyHandler *handler, void *context,
                        GError **error)
{
    return await_echo(connection, "/server/confirm", handler, context, error);
}

typedef struct {
    ReplyHandler *handler;
    void *context;
    GString *refusals;
} Exchange;

static void sift_refusals(void *context, const Message *reply)
{
    Exchange *exchange = context;
    if (reply_is_refusal(reply))
        g_string_append_printf(exchange->refusals, "%s%s: %s", exchange->refusals->len ? "; " : "",
                               reply->atoms[0].text, reply->atoms[1].text);
    else if (exchange->handler)
        exchange->handler(exchange->context, reply);
}

bool connection_request(Connection *connection, const Message *message, ReplyHandler *handler,
                        void *context, GError **error)
{
    g_autoptr(GString) refusals = g_string_new(NULL);
    if (!connection_queue(connection, TIMETAG_NOW, message, error) ||
        !connection_confirm(connection, sift_refusals, &(Exchange){handler, context, refusals},
                            error))
        return false;
    if (refusals->len)
        g_set_error_literal(error, SERVER_REFUSAL, 0, refusals->str);
    return refusals->len == 0;
}

static void keep_reply(void *replies, const Message *reply)
{
    g_ptr_array_add(replies, message_copy(reply));
}

GPtrArray *connection_ask(Connection *connection, const Message *message, GError **error)
{
    g_autoptr(GPtrArray) replies = g_ptr_array_new_with_free_func(g_free);
    return connection_request(connection, message, keep_reply, replies, error)
               ? g_steal_pointer(&replies)
               : NULL;
}
