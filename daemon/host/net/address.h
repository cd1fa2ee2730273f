// Internet addresses in one form: IPv6, with IPv4 mapped into it.
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

typedef struct sockaddr_in6 Address;

// As the kernel takes and gives them.
typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} SocketAddress;

enum { ADDRESS_TEXT_SIZE = 64 };

// Takes numbers or "localhost", so that starting never waits for a name server.
bool address_parse(Address *address, const char *host, int port);
// HOST:PORT, as endpoint_parse() reads it.
const char *address_to_text(const Address *address, char buffer[ADDRESS_TEXT_SIZE]);

Address address_from_socket(const SocketAddress *raw);
socklen_t address_to_socket(const Address *address, int family, SocketAddress *raw);

int address_family(const Address *address);
bool address_is_loopback(const Address *address);
bool address_is_this_machine(const Address *address);
