// A UDP socket that never waits, and gathers messages into bundles that fit a datagram.
#pragma once

#include "platform.h"
#include "wire.h"

typedef struct {
    Socket udp;
    size_t limit, size;
    bool has_overflowed; // a datagram found the socket's buffer full
    char bundle[WIRE_MAX], received[WIRE_MAX];
} Channel;

// False, with errno set, on failure.
bool channel_open(Channel *channel, const char *host, int port);
void channel_close(Channel *channel);
void channel_add(Channel *channel, const char *address, Values values);
void channel_flush(Channel *channel);
// The next reply, which lasts until the one after. False if none is waiting.
bool channel_receive(Channel *channel, Reply *reply);
