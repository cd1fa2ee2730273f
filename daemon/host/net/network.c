#include "daemon/host/net/network.h"

#include <unistd.h>

#include "daemon/host/net/reply_ports.h"
#include "daemon/host/net/tcp.h"
#include "daemon/host/net/udp.h"
#include "protocol/osc/endpoint.h"
#include "protocol/osc/packet.h"

struct Network {
    Intake intake;
    Sockets sockets;
    Udp *udp;
    Tcp *tcp;
    ReplyPorts reply_ports;
    GByteArray *packet;   // the one being sent
    GArray *destinations; // of Peer, for that packet
    char address[ADDRESS_TEXT_SIZE];
    char *adm_listen; // NULL while ADM-OSC has no socket
    int adm_reply_port;
};

static bool parse_listen(Address *address, const char *listen, const AllowList *allowed,
                         GError **error)
{
    Endpoint endpoint;
    if (!endpoint_parse(&endpoint, listen, error))
        return false;
    if (!address_parse(address, endpoint.host, endpoint.port))
        return refuse(error, "cannot listen on \"%s\"; give an IP address, or 0.0.0.0 for all",
                      endpoint.host);
    return allow_check_listening(allowed, address, error);
}

bool network_check(const char *listen, const char *allow, GError **error)
{
    g_autoptr(GArray) allowed = allow_parse(allow, error);
    Address address;
    return allowed && parse_listen(&address, listen, allowed, error);
}

// Goes on after a refusal, so that every descriptor has an owner.
static bool adopt_sockets(Network *network, const int *fds, int count, GError **error)
{
    bool is_fine = true;
    for (int i = 0; i < count; i++)
        is_fine &= sockets_adopt(&network->sockets, fds[i], is_fine ? error : NULL);
    return is_fine;
}

bool network_allow(Network *network, const char *allow, GError **error)
{
    g_autoptr(GArray) allowed = allow_parse(allow, error);
    if (!allowed)
        return false;
    for (int i = 0; i < network->sockets.count; i++)
        if (!allow_check_listening(allowed, &network->sockets.each[i].address, error))
            return false;
    g_clear_pointer(&network->intake.allowed, g_array_unref);
    network->intake.allowed = g_steal_pointer(&allowed);
    return true;
}

static bool start_listening(Network *network, const char *listen, const char *allow, GError **error)
{
    Address address;
    return network_allow(network, allow, error) &&
           (network->sockets.count > 0 ||
            (parse_listen(&address, listen, network->intake.allowed, error) &&
             sockets_open(&network->sockets, &address, error)));
}

Network *network_open(const char *listen, const char *allow, const int *inherited_fds,
                      int inherited_count, GError **error)
{
    Network *network = g_new0(Network, 1);
    inbox_init(&network->intake.inbox);
    if (!adopt_sockets(network, inherited_fds, inherited_count, error) ||
        !start_listening(network, listen, allow, error)) {
        network_close(network);
        return NULL;
    }
    network->udp = udp_new(&network->sockets, &network->intake);
    network->tcp = tcp_new(&network->intake);
    reply_ports_init(&network->reply_ports);
    network->packet = g_byte_array_new();
    network->destinations = g_array_new(FALSE, FALSE, sizeof(Peer));
    address_to_text(&network->sockets.each[0].address, network->address);
    return network;
}

static void close_adm(Network *network)
{
    if (network->adm_listen)
        close(network->sockets.each[ADM_SOCKET].fd);
    g_clear_pointer(&network->adm_listen, g_free);
}

// The old socket may hold the port that the new one wants.
bool network_listen_for_adm(Network *network, const char *listen, const char *allow, int reply_port,
                            GError **error)
{
    g_autoptr(GArray) allowed = allow_parse(allow, error);
    Address address;
    if (!allowed || (listen && !parse_listen(&address, listen, allowed, error)))
        return false;
    network->adm_reply_port = reply_port;
    if (g_strcmp0(listen, network->adm_listen) == 0)
        return true;
    close_adm(network);
    if (!listen || !socket_open_udp(&network->sockets.each[ADM_SOCKET], &address, error))
        return !listen;
    network->adm_listen = g_strdup(listen);
    udp_prepare_socket(network->udp, ADM_SOCKET);
    char text[ADDRESS_TEXT_SIZE];
    log_line("ADM-OSC on UDP %s",
             address_to_text(&network->sockets.each[ADM_SOCKET].address, text));
    return true;
}

bool network_is_adm(const Peer *peer)
{
    return peer->type == PEER_UDP && peer->number == ADM_SOCKET;
}

void network_close(Network *network)
{
    if (!network)
        return;
    g_clear_pointer(&network->tcp, tcp_free);
    g_free(network->udp);
    g_clear_pointer(&network->packet, g_byte_array_unref);
    g_clear_pointer(&network->destinations, g_array_unref);
    g_clear_pointer(&network->intake.allowed, g_array_unref);
    reply_ports_clear(&network->reply_ports);
    inbox_clear(&network->intake.inbox);
    close_adm(network);
    sockets_close(&network->sockets);
    g_free(network);
}

void network_flush(Network *network)
{
    tcp_flush(network->tcp);
}

const char *network_address(const Network *network)
{
    return network->address;
}

static void prepare_sockets(const Network *network, struct pollfd *entries)
{
    for (int i = 0; i < network->sockets.count; i++) {
        const Socket *each = &network->sockets.each[i];
        bool is_wanted = !each->is_tcp || tcp_is_accepting(network->tcp);
        entries[i] = (struct pollfd){.fd = each->fd, .events = is_wanted ? POLLIN : 0};
    }
}

static void serve_sockets(Network *network, const struct pollfd *entries)
{
    for (int i = 0; i < network->sockets.count; i++) {
        if (entries[i].revents && network->sockets.each[i].is_tcp)
            tcp_accept(network->tcp, entries[i].fd);
        else if (entries[i].revents)
            udp_receive(network->udp, i);
    }
}

void network_poll(Network *network, int timeout_ms, PacketHandler *handler, void *context)
{
    struct pollfd entries[SOCKETS_MAX + 1 + TCP_CONNECTIONS_MAX] = {0};
    struct pollfd *adm = entries + network->sockets.count, *connections = adm + 1;
    *adm = (struct pollfd){network->adm_listen ? network->sockets.each[ADM_SOCKET].fd : -1, POLLIN};
    tcp_flush(network->tcp);
    prepare_sockets(network, entries);
    int connection_count = tcp_prepare_poll(network->tcp, connections);
    if (!inbox_is_empty(&network->intake.inbox))
        timeout_ms = 0;
    if (poll(entries, network->sockets.count + 1 + connection_count, timeout_ms) > 0) {
        if (adm->revents)
            udp_receive(network->udp, ADM_SOCKET);
        serve_sockets(network, entries);
        tcp_receive(network->tcp, connections, connection_count);
    }
    if (inbox_is_empty(&network->intake.inbox))
        return;
    inbox_take_turn(&network->intake.inbox, handler, context);
    tcp_flush(network->tcp);
}

static int compare_peers(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Peer));
}

static bool has_port(const Socket *socket, int port)
{
    return ntohs(socket->address.sin6_port) == port;
}

static bool is_own_port(const Network *network, const Peer *peer, int port)
{
    bool is_ours = network->adm_listen && has_port(&network->sockets.each[ADM_SOCKET], port);
    for (int i = 0; i < network->sockets.count; i++)
        is_ours |= has_port(&network->sockets.each[i], port);
    return is_ours && address_is_this_machine(&peer->address);
}

// A reply of ADM-OSC's reads as a command, so the server must not be sent its own.
static void route_adm(Network *network, Peer peer)
{
    peer.address.sin6_port = htons(network->adm_reply_port);
    if (network->adm_listen && !is_own_port(network, &peer, network->adm_reply_port))
        g_array_append_val(network->destinations, peer);
}

// Sorted, so that repeats stand together.
static void gather_destinations(Network *network, const Peer *to, int count)
{
    g_array_set_size(network->destinations, 0);
    for (int i = 0; i < count; i++) {
        if (network_is_adm(&to[i]))
            route_adm(network, to[i]);
        else if (to[i].type == PEER_UDP)
            reply_ports_route(&network->reply_ports, &to[i], network->destinations);
        else if (to[i].type == PEER_TCP)
            g_array_append_val(network->destinations, to[i]);
    }
    g_array_sort(network->destinations, compare_peers);
}

void network_send(Network *network, const Peer *to, int count, const Message *message)
{
    gather_destinations(network, to, count);
    osc_append_message(g_byte_array_set_size(network->packet, 0), message);
    for (guint i = 0; i < network->destinations->len; i++) {
        const Peer *peer = &g_array_index(network->destinations, Peer, i);
        if (i > 0 && peer_equal(peer, peer - 1))
            continue;
        if (peer->type == PEER_UDP)
            udp_send(network->udp, peer, network->packet);
        else
            tcp_send(network->tcp, peer, network->packet);
    }
}

void network_set_reply_port(Network *network, const Peer *peer, int port)
{
    if (peer->type != PEER_UDP)
        return;
    if (is_own_port(network, peer, port))
        log_limited(LOG_LOST_REPLY,
                    "ignoring the reply port %d: it is the server's own, so the server would "
                    "answer itself for ever",
                    port);
    else
        reply_ports_set(&network->reply_ports, peer, port);
}

size_t network_backlog(const Network *network, const Peer *peer)
{
    return tcp_backlog(network->tcp, peer);
}

bool network_is_connected(const Network *network, const Peer *peer)
{
    return peer->type != PEER_TCP || tcp_is_connected(network->tcp, peer);
}

uint64_t network_dropped(Network *network)
{
    return network->intake.dropped;
}

void network_describe(const Peer *peer, char *buffer, size_t size)
{
    char text[ADDRESS_TEXT_SIZE];
    if (peer->type == PEER_SERVER)
        g_strlcpy(buffer, "the server", size);
    else if (peer->type == PEER_SCORE)
        g_snprintf(buffer, size, "score line %u", peer->number);
    else
        g_snprintf(buffer, size, "%s %s", peer->type == PEER_UDP ? "udp" : "tcp",
                   address_to_text(&peer->address, text));
}
