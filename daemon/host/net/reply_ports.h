// Where replies to a UDP sender go.
//
// A sender that has named a reply port is answered there alone. Any other is answered at its own
// port, and also at the port that its host named last: oscsend has a new port for every message.
#pragma once

#include <glib.h>

#include "daemon/model/peer.h"

// Senders and hosts together. Past this, the one that has gone unused the longest is forgotten.
enum { REPLY_PORTS_MAX = 1024 };

typedef struct {
    GHashTable *entries;
    uint64_t uses;
} ReplyPorts;

void reply_ports_init(ReplyPorts *ports);
void reply_ports_clear(ReplyPorts *ports);

// Port 0 ends the sender's own choice, or its host's if it made none.
void reply_ports_set(ReplyPorts *ports, const Peer *sender, int port);

// Appends one Peer or two.
void reply_ports_route(ReplyPorts *ports, const Peer *sender, GArray *destinations);
