// Who sent a message, and so where its replies go. Only the host looks inside.
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum {
    PEER_SERVER, // the scene or a timer: replies go nowhere, and refusals to the log
    PEER_SCORE,
    PEER_UDP,
    PEER_TCP,
} PeerType;

// A Peer has no padding, so equal peers have equal bytes.
typedef struct {
    PeerType type;
    uint32_t number;             // a score's line, or a connection's serial number
    struct sockaddr_in6 address; // IPv4 is held as a mapped address
    struct in6_addr reached;     // which of this machine's addresses, if the socket has them all
} Peer;

static inline bool peer_equal(const Peer *a, const Peer *b)
{
    return !memcmp((const char *)a, (const char *)b, sizeof(Peer));
}

// A score is one client, whichever of its lines speaks.
static inline bool peer_is_same_client(const Peer *a, const Peer *b)
{
    return a->type == PEER_SCORE ? b->type == PEER_SCORE : peer_equal(a, b);
}

// For a GLib table whose keys begin with a Peer.
static inline unsigned peer_hash_func(const void *key)
{
    const Peer *peer = key;
    return (peer->address.sin6_addr.s6_addr32[3] * 31 + peer->address.sin6_port) * 31 +
           peer->number;
}

static inline int peer_equal_func(const void *a, const void *b)
{
    return peer_equal(a, b);
}
