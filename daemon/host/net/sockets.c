#include "daemon/host/net/sockets.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { FREE_PORT_TRIES = 32 };

void socket_set_option(int fd, int level, int option, int value)
{
    setsockopt(fd, level, option, &value, sizeof value);
}

int socket_get_option(int fd, int option)
{
    int value;
    socklen_t size = sizeof value;
    return getsockopt(fd, SOL_SOCKET, option, &value, &size) ? -1 : value;
}

static bool can_serve(int fd)
{
    int family = socket_get_option(fd, SO_DOMAIN);
    return (family == AF_INET || family == AF_INET6) &&
           (socket_get_option(fd, SO_TYPE) == SOCK_DGRAM ||
            socket_get_option(fd, SO_ACCEPTCONN) == 1);
}

bool sockets_adopt(Sockets *sockets, int fd, GError **error)
{
    SocketAddress raw = {0};
    socklen_t size = sizeof raw;
    if (sockets->count == SOCKETS_MAX || !can_serve(fd) || getsockname(fd, &raw.any, &size)) {
        close(fd);
        return refuse(error,
                      "cannot listen on descriptor %d; pass at most %d sockets, each UDP or "
                      "listening TCP (Accept=no)",
                      fd, SOCKETS_MAX);
    }
    fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    sockets->each[sockets->count++] =
        (Socket){fd, raw.any.sa_family, socket_get_option(fd, SO_TYPE) != SOCK_DGRAM,
                 address_from_socket(&raw)};
    return true;
}

// Returns 0, or an errno.
static int add_bound(Sockets *sockets, const Address *address, int type)
{
    int family = address_family(address), fd = socket(family, type | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return errno;
    if (family == AF_INET6) // so that [::] takes IPv4 too, whatever the system's default
        socket_set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, false);
    if (type == SOCK_STREAM) // for a quick restart; on UDP it would let two servers share a port
        socket_set_option(fd, SOL_SOCKET, SO_REUSEADDR, true);
    SocketAddress raw;
    socklen_t size = address_to_socket(address, family, &raw);
    if (bind(fd, &raw.any, size) || (type == SOCK_STREAM && listen(fd, SOMAXCONN))) {
        int cause = errno;
        close(fd);
        return cause;
    }
    return sockets_adopt(sockets, fd, NULL) ? 0 : ENOTSOCK;
}

static int add_pair(Sockets *sockets, const Address *address)
{
    sockets_close(sockets);
    int cause = add_bound(sockets, address, SOCK_STREAM);
    return cause ? cause : add_bound(sockets, &sockets->each[0].address, SOCK_DGRAM);
}

static bool refuse_address(const Address *address, int cause, const char *option, GError **error)
{
    char text[ADDRESS_TEXT_SIZE];
    g_autofree char *if_in_use =
        g_strdup_printf("stop the server that has it, or give %s another port", option);
    return refuse(error, "cannot listen on %s: %s; %s", address_to_text(address, text),
                  g_strerror(cause),
                  cause == EADDRINUSE ? if_in_use
                                      : "listen takes an address of this machine, and a free port");
}

bool socket_open_udp(Socket *socket, const Address *address, GError **error)
{
    Sockets opened = {0};
    int cause = add_bound(&opened, address, SOCK_DGRAM);
    if (cause)
        return refuse_address(address, cause, "listen in [adm]", error);
    *socket = opened.each[0];
    return true;
}

bool sockets_open(Sockets *sockets, const Address *address, GError **error)
{
    int cause = add_pair(sockets, address);
    // A port that is free for TCP may be taken for UDP.
    for (int i = 0; cause == EADDRINUSE && address->sin6_port == 0 && i < FREE_PORT_TRIES; i++)
        cause = add_pair(sockets, address);
    return !cause || refuse_address(address, cause, "--listen", error);
}

void sockets_close(Sockets *sockets)
{
    while (sockets->count)
        close(sockets->each[--sockets->count].fd);
}
