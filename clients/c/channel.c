#include "channel.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// A network's datagram stays within one Ethernet frame. Loopback takes more, in fewer calls.
enum { NETWORK_LIMIT = 1400, RECEIVE_BUFFER_BYTES = 1 << 20 };

static const char BUNDLE_FOR_NOW[16] = {'#', 'b', 'u', 'n', 'd', 'l', 'e', [15] = 1};

static bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == 127;
}

// The server listens on IPv4 unless told otherwise, so that is what "localhost" should mean.
static const struct addrinfo *prefer_ipv4(const struct addrinfo *found)
{
    for (const struct addrinfo *each = found; each; each = each->ai_next)
        if (each->ai_family == AF_INET)
            return each;
    return found;
}

static bool connect_to(Channel *channel, const struct addrinfo *server)
{
    channel->limit = is_loopback(server->ai_addr) ? WIRE_MAX : NETWORK_LIMIT;
    if (!platform_connect(&channel->udp, server))
        return false;
    int room = RECEIVE_BUFFER_BYTES;
    setsockopt(channel->udp, SOL_SOCKET, SO_RCVBUF, (const char *)&room, sizeof room);
    return true;
}

static bool look_up_and_connect(Channel *channel, const char *host, int port)
{
    char service[16];
    snprintf(service, sizeof service, "%d", port);
    struct addrinfo *found;
    if (port < 1 || port > UINT16_MAX ||
        getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_DGRAM}, &found)) {
        errno = EADDRNOTAVAIL;
        return false;
    }
    bool is_open = connect_to(channel, prefer_ipv4(found));
    freeaddrinfo(found);
    return is_open;
}

bool channel_open(Channel *channel, const char *host, int port)
{
    memcpy(channel->bundle, BUNDLE_FOR_NOW, sizeof BUNDLE_FOR_NOW);
    channel->size = sizeof BUNDLE_FOR_NOW;
    if (!platform_begin())
        return false;
    if (look_up_and_connect(channel, host, port))
        return true;
    platform_end();
    return false;
}

void channel_close(Channel *channel)
{
    platform_close(channel->udp);
    platform_end();
}

void channel_add(Channel *channel, const char *address, Values values)
{
    size_t size = wire_size(address, values);
    if (channel->size + 4 + size > channel->limit)
        channel_flush(channel);
    wire_write_integer(channel->bundle + channel->size, size);
    wire_write(channel->bundle + channel->size + 4, address, values);
    channel->size += 4 + size;
}

void channel_flush(Channel *channel)
{
    if (channel->size > sizeof BUNDLE_FOR_NOW &&
        send(channel->udp, channel->bundle, channel->size, 0) < 0)
        channel->has_overflowed |= platform_had_no_room();
    channel->size = sizeof BUNDLE_FOR_NOW;
}

bool channel_receive(Channel *channel, Reply *reply)
{
    ptrdiff_t size = recv(channel->udp, channel->received, sizeof channel->received, 0);
    return size > 0 && wire_read(reply, channel->received, size);
}
