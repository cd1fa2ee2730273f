// The sockets that the server listens on: opened here, or handed over by a service manager.
#pragma once

#include "daemon/host/net/address.h"
#include "protocol/error.h"

enum { SOCKETS_MAX = 16, ADM_SOCKET = SOCKETS_MAX };

// A non-blocking socket.
typedef struct {
    int fd;
    int family;
    bool is_tcp;
    Address address;
} Socket;

// It begins as zeros, and needs sockets_close() even after a refusal.
typedef struct {
    int count;
    Socket each[SOCKETS_MAX + 1]; // the last is ADM-OSC's
} Sockets;

// UDP and TCP on one port.
bool sockets_open(Sockets *sockets, const Address *address, GError **error);
// Owns `fd` from now on, even if it refuses it.
bool sockets_adopt(Sockets *sockets, int fd, GError **error);
void sockets_close(Sockets *sockets);

// One UDP socket, by itself.
bool socket_open_udp(Socket *socket, const Address *address, GError **error);

// For tuning that the server can do without, so failure is not reported.
void socket_set_option(int fd, int level, int option, int value);
// Of level SOL_SOCKET; -1 on failure.
int socket_get_option(int fd, int option);
