#include "daemon/host/net/address.h"

#include <arpa/inet.h>
#include <glib.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

enum { MAPPED_OFFSET = 12 };

bool address_parse(Address *address, const char *host, int port)
{
    if (!g_ascii_strcasecmp(host, "localhost"))
        host = "127.0.0.1";
    SocketAddress raw = {.v4.sin_family = AF_INET};
    // Only getaddrinfo() reads "fe80::1%eth0", but for IPv4 it would take "10.1" as 10.0.0.1.
    if (inet_pton(AF_INET, host, &raw.v4.sin_addr) != 1) {
        struct addrinfo hints = {.ai_family = AF_INET6, .ai_flags = AI_NUMERICHOST}, *found;
        if (getaddrinfo(host, NULL, &hints, &found))
            return false;
        memcpy(&raw.v6, found->ai_addr, sizeof raw.v6);
        freeaddrinfo(found);
    }
    *address = address_from_socket(&raw);
    address->sin6_port = htons(port);
    return true;
}

const char *address_to_text(const Address *address, char buffer[ADDRESS_TEXT_SIZE])
{
    char host[INET6_ADDRSTRLEN];
    bool is_v4 = address_family(address) == AF_INET;
    inet_ntop(address_family(address), address->sin6_addr.s6_addr + (is_v4 ? MAPPED_OFFSET : 0),
              host, sizeof host);
    g_snprintf(buffer, ADDRESS_TEXT_SIZE, is_v4 ? "%s:%d" : "[%s]:%d", host,
               ntohs(address->sin6_port));
    return buffer;
}

Address address_from_socket(const SocketAddress *raw)
{
    if (raw->any.sa_family == AF_INET6) {
        Address address = raw->v6;
        address.sin6_flowinfo = 0; // no part of who the sender is
        return address;
    }
    Address address = {.sin6_family = AF_INET6, .sin6_port = raw->v4.sin_port};
    address.sin6_addr.s6_addr32[2] = htonl(0xFFFF);
    address.sin6_addr.s6_addr32[3] = raw->v4.sin_addr.s_addr;
    return address;
}

socklen_t address_to_socket(const Address *address, int family, SocketAddress *raw)
{
    if (family == AF_INET6) {
        raw->v6 = *address;
        return sizeof raw->v6;
    }
    raw->v4 = (struct sockaddr_in){.sin_family = AF_INET,
                                   .sin_port = address->sin6_port,
                                   .sin_addr.s_addr = address->sin6_addr.s6_addr32[3]};
    return sizeof raw->v4;
}

int address_family(const Address *address)
{
    return IN6_IS_ADDR_V4MAPPED(&address->sin6_addr) ? AF_INET : AF_INET6;
}

bool address_is_loopback(const Address *address)
{
    return address_family(address) == AF_INET
               ? address->sin6_addr.s6_addr[MAPPED_OFFSET] == IN_LOOPBACKNET
               : IN6_IS_ADDR_LOOPBACK(&address->sin6_addr);
}

// The kernel binds a socket only to an address of its own.
bool address_is_this_machine(const Address *address)
{
    Address any_port = *address;
    any_port.sin6_port = 0;
    SocketAddress raw;
    socklen_t size = address_to_socket(&any_port, address_family(address), &raw);
    int fd = socket(address_family(address), SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return address_is_loopback(address);
    bool is_bound = !bind(fd, &raw.any, size);
    close(fd);
    return is_bound;
}
