// One JACK client, for as long as its server lives: its ports, and the callback that is the audio
// thread. Any of these functions can hang on a frozen server.
#pragma once

#include <jack/jack.h>
#include <limits.h>
#include <pthread.h>

#include "daemon/host/jack/playout.h"
#include "daemon/model/scene.h"

// What the callbacks count. It outlives each client, and any thread may read it.
typedef struct {
    _Atomic int64_t cycles, xruns, new_ports;
    _Atomic int rate, period;
    _Atomic clockid_t audio_clock; // of the audio thread's processor time, or NO_CLOCK
    atomic_bool is_lost, is_freewheeling;
} Pulse;

// The ports of one scene. Its format has no rate.
typedef struct {
    Format format;
    jack_port_t *inputs[INPUTS_MAX], *outputs[CHANNELS_MAX];
} PortSet;

typedef struct {
    jack_client_t *handle;
    Pulse *pulse;
    Playout *playout;
    bool is_active;
    PortSet sets[2];
    _Atomic(PortSet *) ports;   // NULL until it has some
    _Atomic(PortSet *) former;  // that an old engine may still play through, or NULL
    pthread_mutex_t ports_lock; // keeps `ports` in place while JACK asks for their latencies
    atomic_bool is_processing;
    atomic_int latencies[CHANNELS_MAX]; // of each output port
    _Atomic int64_t clock_offset;       // from JACK's clock to the monotonic one
} JackClient;

enum { NO_CLOCK = INT_MAX }; // clock_gettime() refuses it

typedef enum { CLIENT_OPENED, CLIENT_NO_SERVER, CLIENT_NAME_TAKEN } ClientOpening;

// `server` is NULL for the default one.
ClientOpening client_open(JackClient *client, const char *name, const char *server, Pulse *pulse,
                          Playout *playout);
void client_close(JackClient *client);

// Gives it the scene's ports. Those that it has already stay, with their connections. The rest of
// the earlier ones stay too, until client_drop_former_ports().
bool client_set_ports(JackClient *client, const Scene *scene, GError **error);
void client_drop_former_ports(JackClient *client);
// False if the server will not have it.
bool client_activate(JackClient *client);
// The frames by which each of the scene's outputs lags.
void client_set_latencies(JackClient *client, const Scene *scene, const atomic_int *latencies);

// Call now and then, to follow JACK's clock.
void client_compare_clocks(JackClient *client);
