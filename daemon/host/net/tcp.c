#include "daemon/host/net/tcp.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "daemon/host/net/sockets.h"
#include "protocol/osc/framing.h"
#include "protocol/osc/outbox.h"

enum { BYTES_PER_TURN = 8192, ACCEPTS_PER_TURN = 16 };

typedef struct {
    Peer peer;
    int fd; // -1 once it is closed; it is freed later, so that the list keeps its order in a turn
    Deframer input;
    Outbox output;
    bool has_finished;   // it will send no more, but may still be listening
    bool is_deaf;        // it is gone, but what it sent is still to be read
    int64_t last_active; // when it last sent or was sent anything
} Connection;

struct Tcp {
    Intake *intake;
    GPtrArray *connections; // oldest first
    GHashTable *by_number;  // the open ones

    size_t backlog;
    int64_t accept_again;
};

static void discard_output(Tcp *tcp, Connection *connection)
{
    tcp->backlog -= outbox_size(&connection->output);
    outbox_clear(&connection->output);
}

static void close_connection(Tcp *tcp, Connection *connection)
{
    if (connection->fd < 0)
        return;
    g_hash_table_remove(tcp->by_number, GUINT_TO_POINTER(connection->peer.number));
    discard_output(tcp, connection);
    close(connection->fd);
    connection->fd = -1;
}

static void expel(Tcp *tcp, Connection *connection, const char *reason)
{
    char text[ADDRESS_TEXT_SIZE];
    log_limited(LOG_CONNECTION, "closed the connection from %s: %s",
                address_to_text(&connection->peer.address, text), reason);
    close_connection(tcp, connection);
}

static void free_connection(gpointer connection)
{
    deframer_clear(&((Connection *)connection)->input);
    g_free(connection);
}

Tcp *tcp_new(Intake *intake)
{
    Tcp *tcp = g_new(Tcp, 1);
    *tcp = (Tcp){.intake = intake,
                 .connections = g_ptr_array_new_with_free_func(free_connection),
                 .by_number = g_hash_table_new(NULL, NULL)};
    return tcp;
}

void tcp_free(Tcp *tcp)
{
    tcp_flush(tcp);
    for (guint i = 0; i < tcp->connections->len; i++)
        close_connection(tcp, tcp->connections->pdata[i]);
    g_ptr_array_unref(tcp->connections);
    g_hash_table_unref(tcp->by_number);
    g_free(tcp);
}

static bool is_lingering(const Connection *connection)
{
    return connection->fd >= 0 && connection->has_finished && outbox_size(&connection->output) == 0;
}

static int count_from_host(const Tcp *tcp, const Address *host)
{
    int count = 0;
    for (guint i = 0; i < tcp->connections->len; i++) {
        const Connection *other = tcp->connections->pdata[i];
        count +=
            other->fd >= 0 && IN6_ARE_ADDR_EQUAL(&other->peer.address.sin6_addr, &host->sin6_addr);
    }
    return count;
}

// A connection that has had a second to speak and never has is idler than any that has spoken.
static int64_t idle_since(const Connection *connection, int64_t now)
{
    bool is_mute = connection->input.framing == FRAMING_UNKNOWN;
    return connection->last_active -
           (is_mute && now > connection->last_active + G_TIME_SPAN_SECOND ? now : 0);
}

// First to give way is a client that has finished sending, since it may well have left. Next is
// the idlest connection of any machine that has more than its share.
static bool make_room(Tcp *tcp)
{
    int64_t now = g_get_monotonic_time();
    Connection *idlest = NULL;
    for (guint i = 0; i < tcp->connections->len; i++) {
        Connection *each = tcp->connections->pdata[i];
        if (is_lingering(each)) {
            close_connection(tcp, each);
            return true;
        }
        if (each->fd >= 0 && (!idlest || idle_since(each, now) < idle_since(idlest, now)) &&
            count_from_host(tcp, &each->peer.address) > TCP_CONNECTIONS_KEPT)
            idlest = each;
    }
    if (idlest)
        expel(tcp, idlest, "the limit on connections was reached, and it was the idlest");
    else
        log_limited(LOG_CONNECTION, "refused a TCP connection: %d are open, which is the limit",
                    TCP_CONNECTIONS_MAX);
    return idlest;
}

static void add_connection(Tcp *tcp, int fd, const Address *address)
{
    socket_set_option(fd, IPPROTO_TCP, TCP_NODELAY, true);
    // A machine that was switched off loses its place in a minute.
    socket_set_option(fd, SOL_SOCKET, SO_KEEPALIVE, true);
    socket_set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, 30);
    socket_set_option(fd, IPPROTO_TCP, TCP_KEEPINTVL, 10);
    socket_set_option(fd, IPPROTO_TCP, TCP_KEEPCNT, 3);
    Connection *connection = g_new(Connection, 1);
    // For the whole process, since a subscription can outlive the network that it came by.
    static uint32_t last_number;
    *connection = (Connection){.peer = {PEER_TCP, ++last_number, *address},
                               .fd = fd,
                               .last_active = g_get_monotonic_time()};
    deframer_init(&connection->input);
    g_ptr_array_add(tcp->connections, connection);
    g_hash_table_insert(tcp->by_number, GUINT_TO_POINTER(connection->peer.number), connection);
}

bool tcp_is_accepting(const Tcp *tcp)
{
    return g_get_monotonic_time() >= tcp->accept_again;
}

static void pause_accepting(Tcp *tcp, int cause)
{
    tcp->accept_again = g_get_monotonic_time() + G_TIME_SPAN_SECOND / 10;
    log_limited(LOG_CONNECTION, "cannot take a TCP connection: %s", g_strerror(cause));
}

void tcp_accept(Tcp *tcp, int listener)
{
    for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        SocketAddress raw = {0};
        socklen_t size = sizeof raw;
        int fd = accept4(listener, &raw.any, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd < 0) {
            if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)
                pause_accepting(tcp, errno);
            return;
        }
        Address address = address_from_socket(&raw);
        bool is_full = g_hash_table_size(tcp->by_number) == TCP_CONNECTIONS_MAX;
        if (intake_admits(tcp->intake, &address) && (!is_full || make_room(tcp)))
            add_connection(tcp, fd, &address);
        else
            close(fd);
        if (is_full) // making room takes a while
            return;
    }
}

static void flush_connection(Tcp *tcp, Connection *connection, int64_t now)
{
    size_t before = outbox_size(&connection->output);
    if (!outbox_flush(&connection->output, connection->fd)) {
        connection->is_deaf = true;
        outbox_clear(&connection->output);
    }
    tcp->backlog -= before - outbox_size(&connection->output);
    if (before)
        connection->last_active = now;
}

void tcp_flush(Tcp *tcp)
{
    int64_t now = g_get_monotonic_time();
    for (guint i = tcp->connections->len; i-- > 0;) {
        Connection *connection = tcp->connections->pdata[i];
        flush_connection(tcp, connection, now);
        if (connection->has_finished &&
            now - connection->last_active > TCP_LINGER_SECONDS * G_TIME_SPAN_SECOND)
            close_connection(tcp, connection);
        if (connection->fd < 0)
            g_ptr_array_remove_index(tcp->connections, i);
    }
}

int tcp_prepare_poll(const Tcp *tcp, struct pollfd *entries)
{
    for (guint i = 0; i < tcp->connections->len; i++) {
        const Connection *connection = tcp->connections->pdata[i];
        entries[i] = (struct pollfd){.fd = connection->fd,
                                     .events = (connection->has_finished ? 0 : POLLIN) |
                                               (outbox_size(&connection->output) ? POLLOUT : 0)};
    }
    return (int)tcp->connections->len;
}

static void handle_bytes(Tcp *tcp, Connection *connection, const guint8 *bytes, const guint8 *end)
{
    while (bytes < end && connection->fd >= 0) {
        g_autoptr(GError) error = NULL;
        FrameStatus status = deframer_take(&connection->input, &bytes, end, &error);
        if (status == FRAME_REFUSED)
            expel(tcp, connection, error->message);
        else if (status == FRAME_WHOLE)
            inbox_add(&tcp->intake->inbox, &connection->peer, connection->input.packet->data,
                      connection->input.packet->len);
    }
}

static void read_connection(Tcp *tcp, Connection *connection)
{
    guint8 bytes[BYTES_PER_TURN];
    ssize_t size = recv(connection->fd, bytes, sizeof bytes, 0);
    if (size > 0) {
        connection->last_active = g_get_monotonic_time();
        handle_bytes(tcp, connection, bytes, bytes + size);
    } else if (size == 0 && !connection->has_finished &&
               connection->input.framing != FRAMING_UNKNOWN) {
        connection->has_finished = true;
        connection->last_active = g_get_monotonic_time();
    } else if (size == 0 || (errno != EAGAIN && errno != EINTR)) {
        close_connection(tcp, connection);
    }
}

void tcp_receive(Tcp *tcp, const struct pollfd *entries, int count)
{
    for (int i = 0; i < count; i++) {
        Connection *connection = tcp->connections->pdata[i];
        if (connection->fd >= 0 && entries[i].revents & (POLLIN | POLLHUP | POLLERR) &&
            !inbox_has_from(&tcp->intake->inbox, &connection->peer))
            read_connection(tcp, connection);
    }
}

static Connection *find_connection(const Tcp *tcp, const Peer *peer)
{
    return g_hash_table_lookup(tcp->by_number, GUINT_TO_POINTER(peer->number));
}

static void drop_slowest(Tcp *tcp)
{
    Connection *slowest = tcp->connections->pdata[0];
    for (guint i = 1; i < tcp->connections->len; i++) {
        Connection *connection = tcp->connections->pdata[i];
        if (outbox_size(&connection->output) > outbox_size(&slowest->output))
            slowest = connection;
    }
    tcp->intake->dropped++;
    expel(tcp, slowest, "it does not read its replies fast enough");
}

void tcp_send(Tcp *tcp, const Peer *to, const GByteArray *packet)
{
    Connection *connection = find_connection(tcp, to);
    if (!connection || connection->is_deaf)
        return;
    size_t before = outbox_size(&connection->output);
    framing_append(outbox_tail(&connection->output), connection->input.framing, packet->data,
                   packet->len);
    tcp->backlog += outbox_size(&connection->output) - before;
    if (outbox_size(&connection->output) > TCP_BACKLOG_MAX || tcp->backlog > TCP_ALL_BACKLOGS_MAX)
        drop_slowest(tcp);
}

size_t tcp_backlog(const Tcp *tcp, const Peer *peer)
{
    const Connection *connection = find_connection(tcp, peer);
    return connection ? outbox_size(&connection->output) : 0;
}

bool tcp_is_connected(const Tcp *tcp, const Peer *peer)
{
    return find_connection(tcp, peer);
}
