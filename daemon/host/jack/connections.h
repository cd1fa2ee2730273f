// The ports' connections: those that the scene asks for, and those made by hand. Both outlive the
// JACK server. What the user disconnects stays so.
#pragma once

#include "daemon/host/jack/client.h"
#include "daemon/model/scene.h"

typedef struct {
    GHashTable *links;
    int unconnected; // outputs with no port to go to
} Connections;

void connections_init(Connections *connections);
void connections_clear(Connections *connections);

// Call now and then. Learns what the user has done, and makes what is missing once its port is
// there.
void connections_tend(Connections *connections, const Client *client, const Scene *scene);

// After the client has closed: the next one is to have all that this one had.
void connections_await_all(Connections *connections);
