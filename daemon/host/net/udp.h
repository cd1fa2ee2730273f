// OSC over UDP. A peer's number is that of the socket which it reached, and replies leave by it.
#pragma once

#include "daemon/host/net/intake.h"
#include "daemon/host/net/sockets.h"

typedef struct Udp Udp;

// For g_free().
Udp *udp_new(const Sockets *sockets, Intake *intake);

// For a socket that has been opened since.
void udp_prepare_socket(Udp *udp, int socket_number);

// Moves some of what waits at one socket into the inbox.
void udp_receive(Udp *udp, int socket_number);

void udp_send(Udp *udp, const Peer *to, const GByteArray *packet);
