// The ports' connections: those that the scene asks for, and those made by hand. Both outlive the
// JACK server. What the user disconnects stays so.
#pragma once

#include "daemon/host/jack/client.h"
#include "daemon/model/scene.h"

typedef struct {
    GHashTable *links;
    int unconnected; // outputs with no port to go to
} Patchbay;

typedef struct {
    bool is_connected[CHANNELS_MAX]; // each output, to anything
    int missing;                     // connections that the scene needs
    char first_missing[256];         // in words
} PatchStatus;

void patchbay_init(Patchbay *patchbay);
void patchbay_clear(Patchbay *patchbay);

// Call now and then. Learns what the user has done, and makes what is missing once its port is
// there.
void patchbay_tend(Patchbay *patchbay, const JackClient *client, const Scene *scene);

// How things stand after that.
PatchStatus patchbay_status(const Patchbay *patchbay, const JackClient *client, const Scene *scene);

// After the client has closed: the next client is to get all of its connections.
void patchbay_await_all(Patchbay *patchbay);
