// OSC over TCP: many connections, none of which waits for another.
#pragma once

#include <poll.h>

#include "daemon/host/net/intake.h"

enum {
    TCP_CONNECTIONS_MAX = 256,
    TCP_CONNECTIONS_KEPT = 8,         // of one machine, which never give way to a newcomer
    TCP_BACKLOG_MAX = 32 << 20,       // bytes of replies that one client may leave unread
    TCP_ALL_BACKLOGS_MAX = 128 << 20, // and all of them together
    TCP_LINGER_SECONDS =
        10, // once a client has finished sending, this long without a reply ends it
};

typedef struct Tcp Tcp;

Tcp *tcp_new(Intake *intake);
void tcp_free(Tcp *tcp);

// False for a moment after descriptors have run out, when polling a listener would only spin.
bool tcp_is_accepting(const Tcp *tcp);
void tcp_accept(Tcp *tcp, int listener);

// Writes what it can, and lets go of connections that have ended.
void tcp_flush(Tcp *tcp);

// Fills in one entry for each connection, and counts them. After poll(), tcp_receive() takes the
// same entries, and reads a little from each that is ready and has no packet in the inbox.
int tcp_prepare_poll(const Tcp *tcp, struct pollfd *entries);
void tcp_receive(Tcp *tcp, const struct pollfd *entries, int count);

void tcp_send(Tcp *tcp, const Peer *to, const GByteArray *packet);
size_t tcp_backlog(const Tcp *tcp, const Peer *peer);
bool tcp_is_connected(const Tcp *tcp, const Peer *peer);
