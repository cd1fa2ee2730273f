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
    int fd; // -1 once it is closed; it is freed later, as a handler may be using its packet
    Deframer input;
    Outbox output;
    bool has_finished; // it will send no more, but may still be listening
    bool is_deaf;      // it is gone, but what it sent is still to be read
    int64_t last_active;
} Client;

struct Tcp {
    Intake *intake;
    GPtrArray *clients;    // oldest first
    GHashTable *by_number; // the open ones

    size_t backlog;
    int64_t accept_again;
};

static void discard_output(Tcp *tcp, Client *client)
{
    tcp->backlog -= outbox_size(&client->output);
    outbox_clear(&client->output);
}

static void close_client(Tcp *tcp, Client *client)
{
    if (client->fd < 0)
        return;
    g_hash_table_remove(tcp->by_number, GUINT_TO_POINTER(client->peer.number));
    discard_output(tcp, client);
    close(client->fd);
    client->fd = -1;
}

static void expel(Tcp *tcp, Client *client, const char *reason)
{
    char text[ADDRESS_TEXT_SIZE];
    log_limited(LOG_CONNECTION, "closed the connection from %s: %s",
                address_to_text(&client->peer.address, text), reason);
    close_client(tcp, client);
}

static void free_client(gpointer client)
{
    deframer_clear(&((Client *)client)->input);
    g_free(client);
}

Tcp *tcp_new(Intake *intake)
{
    Tcp *tcp = g_new(Tcp, 1);
    *tcp = (Tcp){.intake = intake,
                 .clients = g_ptr_array_new_with_free_func(free_client),
                 .by_number = g_hash_table_new(NULL, NULL)};
    return tcp;
}

void tcp_free(Tcp *tcp)
{
    tcp_flush(tcp);
    for (guint i = 0; i < tcp->clients->len; i++)
        close_client(tcp, tcp->clients->pdata[i]);
    g_ptr_array_unref(tcp->clients);
    g_hash_table_unref(tcp->by_number);
    g_free(tcp);
}

static bool is_lingering(const Client *client)
{
    return client->fd >= 0 && client->has_finished && outbox_size(&client->output) == 0;
}

// A client that has left looks the same as one that only listens, so such a one gives way.
static bool make_room(Tcp *tcp)
{
    for (guint i = 0; g_hash_table_size(tcp->by_number) == TCP_CONNECTIONS_MAX; i++) {
        if (i == tcp->clients->len) {
            log_limited(LOG_CONNECTION, "refused a TCP connection: %d are open, which is the limit",
                        TCP_CONNECTIONS_MAX);
            return false;
        }
        if (is_lingering(tcp->clients->pdata[i]))
            close_client(tcp, tcp->clients->pdata[i]);
    }
    return true;
}

static void add_client(Tcp *tcp, int fd, const Address *address)
{
    socket_set_option(fd, IPPROTO_TCP, TCP_NODELAY, true);
    // A machine that was switched off loses its place in a minute.
    socket_set_option(fd, SOL_SOCKET, SO_KEEPALIVE, true);
    socket_set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, 30);
    socket_set_option(fd, IPPROTO_TCP, TCP_KEEPINTVL, 10);
    socket_set_option(fd, IPPROTO_TCP, TCP_KEEPCNT, 3);
    Client *client = g_new(Client, 1);
    // For the whole process, since a subscription can outlive the network that it came by.
    static uint32_t last_number;
    *client = (Client){.peer = {PEER_TCP, ++last_number, *address}, .fd = fd};
    deframer_init(&client->input);
    g_ptr_array_add(tcp->clients, client);
    g_hash_table_insert(tcp->by_number, GUINT_TO_POINTER(client->peer.number), client);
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
        if (intake_admits(tcp->intake, &address) && make_room(tcp))
            add_client(tcp, fd, &address);
        else
            close(fd);
    }
}

static void flush_client(Tcp *tcp, Client *client, int64_t now)
{
    size_t before = outbox_size(&client->output);
    if (!outbox_flush(&client->output, client->fd)) {
        client->is_deaf = true;
        outbox_clear(&client->output);
    }
    tcp->backlog -= before - outbox_size(&client->output);
    if (before || !client->has_finished)
        client->last_active = now;
}

void tcp_flush(Tcp *tcp)
{
    int64_t now = g_get_monotonic_time();
    for (guint i = tcp->clients->len; i-- > 0;) {
        Client *client = tcp->clients->pdata[i];
        flush_client(tcp, client, now);
        if (now - client->last_active > TCP_LINGER_SECONDS * G_TIME_SPAN_SECOND)
            close_client(tcp, client);
        if (client->fd < 0)
            g_ptr_array_remove_index(tcp->clients, i);
    }
}

int tcp_prepare_poll(const Tcp *tcp, struct pollfd *entries)
{
    for (guint i = 0; i < tcp->clients->len; i++) {
        const Client *client = tcp->clients->pdata[i];
        entries[i] = (struct pollfd){.fd = client->fd,
                                     .events = (client->has_finished ? 0 : POLLIN) |
                                               (outbox_size(&client->output) ? POLLOUT : 0)};
    }
    return (int)tcp->clients->len;
}

static void handle_bytes(Tcp *tcp, Client *client, const guint8 *bytes, const guint8 *end)
{
    while (bytes < end && client->fd >= 0) {
        g_autoptr(GError) error = NULL;
        FrameStatus status = deframer_take(&client->input, &bytes, end, &error);
        if (status == FRAME_REFUSED)
            expel(tcp, client, error->message);
        else if (status == FRAME_WHOLE)
            tcp->intake->handler(tcp->intake->context, &client->peer, client->input.packet->data,
                                 client->input.packet->len);
    }
}

static void read_client(Tcp *tcp, Client *client)
{
    guint8 bytes[BYTES_PER_TURN];
    ssize_t size = recv(client->fd, bytes, sizeof bytes, 0);
    if (size > 0) {
        handle_bytes(tcp, client, bytes, bytes + size);
    } else if (size == 0 && !client->has_finished && client->input.framing != FRAMING_UNKNOWN) {
        client->has_finished = true;
        client->last_active = g_get_monotonic_time();
    } else if (size == 0 || (errno != EAGAIN && errno != EINTR)) {
        close_client(tcp, client);
    }
}

void tcp_receive(Tcp *tcp, const struct pollfd *entries, int count)
{
    for (int i = 0; i < count; i++) {
        Client *client = tcp->clients->pdata[i];
        if (client->fd >= 0 && entries[i].revents & (POLLIN | POLLHUP | POLLERR))
            read_client(tcp, client);
    }
}

static Client *find_client(const Tcp *tcp, const Peer *peer)
{
    return g_hash_table_lookup(tcp->by_number, GUINT_TO_POINTER(peer->number));
}

static void drop_slowest(Tcp *tcp)
{
    Client *slowest = tcp->clients->pdata[0];
    for (guint i = 1; i < tcp->clients->len; i++) {
        Client *client = tcp->clients->pdata[i];
        if (outbox_size(&client->output) > outbox_size(&slowest->output))
            slowest = client;
    }
    tcp->intake->dropped++;
    expel(tcp, slowest, "it does not read its replies fast enough");
}

void tcp_send(Tcp *tcp, const Peer *to, const GByteArray *packet)
{
    Client *client = find_client(tcp, to);
    if (!client || client->is_deaf)
        return;
    size_t before = outbox_size(&client->output);
    framing_append(outbox_tail(&client->output), client->input.framing, packet->data, packet->len);
    tcp->backlog += outbox_size(&client->output) - before;
    if (outbox_size(&client->output) > TCP_BACKLOG_MAX || tcp->backlog > TCP_ALL_BACKLOGS_MAX)
        drop_slowest(tcp);
}

bool tcp_is_connected(const Tcp *tcp, const Peer *peer)
{
    return find_client(tcp, peer);
}
