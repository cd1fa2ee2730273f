// What the control thread needs of its host, since it knows no socket or JACK itself.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/model/peer.h"
#include "daemon/model/scene.h"

typedef struct {
    double load;
    int64_t xruns, dropped;
    int period;
    const char *outage;       // why nothing at all is heard, or NULL
    const bool *is_connected; // for each speaker; NULL if the host has no ports
    bool is_sent;             // to a client that listens, so it needs no JACK to be heard
} HostStatus;

typedef struct {
    void *context;
    // A reply, a refusal or an event. `when` is the frame that it speaks of.
    void (*send)(void *context, const Peer *to, int count, const Message *message, Frame when);
    // For the operator. `is_fault` if something asked for could not be done.
    void (*log)(void *context, const char *text, bool is_fault);
    // The same of a refusal, which its sender has been sent too.
    void (*refused)(void *context, const Peer *from, const char *address, const char *text);
    // The command queue is full: let the engine get on.
    void (*wait)(void *context, Engine *engine);

    // The rest may be NULL.
    void (*status)(void *context, HostStatus *status);
    void (*set_reply_port)(void *context, const Peer *peer, int port);
    bool (*listen)(void *context, const Peer *peer, const char *output, bool is_on, GError **error);
    bool (*is_connected)(void *context, const Peer *peer);
    // Each message from outside that a render would need, as it applies. `is_reading` if it came on
    // a sensor's own address.
    void (*record)(void *context, const Message *message, bool is_reading);
    // A scene is ready to apply. This is asked again and again until it is true or sets an error.
    bool (*begin_edit)(void *context, const Scene *scene, bool brings_engine, GError **error);
    // Each reload ends in this. `replaced` is the scene that played before, or NULL if it still
    // does.
    void (*end_edit)(void *context, const Scene *replaced);
    // Adds a text, for g_free(), for each of the host's own faults that lasts.
    void (*add_faults)(void *context, GPtrArray *faults);
    // In place of engine_settle(), for an engine that another thread may be rendering.
    void (*settle)(void *context, Engine *engine, Frame frame);
    // Whether the engine that an edit has replaced is still heard, and so must be kept.
    bool (*plays_old_engine)(void *context);
} Host;
