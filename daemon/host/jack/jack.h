// JACK as it comes and goes. A thread of its own waits for the server, connects, and starts again
// when that has gone. Only that thread talks to the server, so nothing here ever blocks.
#pragma once

#include "daemon/host/jack/patchbay.h"
#include "daemon/host/jack/playout.h"
#include "daemon/model/scene.h"

typedef struct Jack Jack;

typedef enum {
    JACK_UNTRIED,
    JACK_ABSENT,
    JACK_OPEN,    // but not yet wired for the scene
    JACK_RUNNING, // wired, and calling for audio
    JACK_FROZEN,
    JACK_FREEWHEELING, // calling for audio as fast as it can, for another client's export
    JACK_PHASES
} JackPhase;

typedef struct {
    JackPhase phase;
    int rate, period; // 0 until there has been a server
    int64_t xruns;
    Format ports;          // that the client has, and has connected
    clockid_t audio_clock; // the audio thread's processor time, while JACK_RUNNING
    PatchStatus patch;
} JackStatus;

// `server` is NULL for the default one.
Jack *jack_start(const char *client_name, const char *server, Playout *playout, GError **error);
// False if the server is frozen. The thread is then still there, and the process must _exit().
bool jack_stop(Jack *jack);

// The ports and connections are to be this scene's.
void jack_wire(Jack *jack, const Scene *scene);
// Each output's, which JACK is told of if it has changed.
void jack_set_latencies(Jack *jack, const Engine *engine);

JackStatus jack_status(Jack *jack);

// False if the first server would not have this client. A later one is tried again and again.
bool jack_check(Jack *jack, GError **error);
