// The live server: one control at a time, and all that outlasts it.
#pragma once

#include "daemon/base/job.h"
#include "daemon/host/files/recorder.h"
#include "daemon/host/files/state_file.h"
#include "daemon/host/jack/jack.h"
#include "daemon/host/live/manager.h"
#include "daemon/host/net/network.h"
#include "protocol/osc/packet.h"

// The pause between two looks at something that the control thread is waiting for.
enum { WAIT_MICROSECONDS = 200 };

// A control being built in the background, for another scene or another rate.
typedef struct {
    Job job;
    bool is_under_way, is_for_reload;
    Scene *scene;
    int rate;
    Control *control;
    GError *error;
} Successor;

typedef struct {
    char *listen, *jack_server, *client_name, *state_path, *record_path; // the options
    bool has_own_sockets; // else the option or systemd decides where they are, and not the scene

    Network *network;
    Jack *jack;
    Playout playout;
    Manager manager;
    StateFile *state_file;
    Recorder *recorder;
    Packet packet;

    Control *control;
    Frame now;         // as the control was last told
    double began;      // the seconds that earlier controls have played
    const char *score; // the name of the one being replayed, or NULL
    Successor successor;

    JackStatus jack_status;
    JackPhase announced;
} Server;

typedef struct {
    Score *score; // without lines if there is nothing to restore
    const char *name;
    const Scene *scene; // that it was saved under, if that may have been edited since
} Saved;

// Between the control and the world, in server.c.

// Takes the scene. Any thread may call this.
Control *server_new_control(Server *server, Scene *scene, int rate, GError **error);
// Makes it the server's, brings it to the saved state, and starts its time.
// Whoever calls this holds the engine, and frees the old control.
void server_install(Server *server, Control *control, int rate, const Saved *saved);

// Gives the engine to JACK or takes it back, as JACK comes and goes, and keeps time meanwhile.
void server_follow_jack(Server *server);
// Waits a little, while JACK is in that phase.
void server_await_jack(Server *server, JackPhase passing);
void server_announce(Server *server);
void server_service(Server *server);
void server_handle_packet(void *context, const Peer *from, const void *bytes, size_t size);
void server_tell(Server *server, const Message *message);

// With the engine in hand: finishes what clients are waiting for, and returns the state.
GString *server_wind_up(Server *server);

// Starting again without stopping, in rebuild.c.

// Builds a successor when a reload or JACK's rate calls for one, and changes over once it is ready.
// False if the server cannot go on.
bool rebuild_service(Server *server, GError **error);
void rebuild_abandon(Server *server);

// The time of one of the present engine's frames, counted from the start of the first.
double server_seconds_at(const Server *server, Frame frame);
