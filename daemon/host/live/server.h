// The live server: the control thread's loop, and all that it talks to.
#pragma once

#include "daemon/host/files/recorder.h"
#include "daemon/host/files/state_file.h"
#include "daemon/host/jack/jack.h"
#include "daemon/host/live/broadcast.h"
#include "daemon/host/live/manager.h"
#include "daemon/host/net/network.h"
#include "protocol/osc/packet.h"

// The pause between two looks at something that the control thread is waiting for.
enum { WAIT_MICROSECONDS = 200 };

typedef struct {
    char *listen, *jack_server, *client_name, *state_path, *record_path; // the options

    Control *control;
    Network *network;
    Jack *jack;
    Playout playout;
    Manager manager;
    StateFile *state_file;
    Recorder *recorder;
    Broadcast broadcast;
    Packet packet;

    JackStatus jack_status;
    JackPhase announced;
    char *announcement; // of what plays, and where
    int64_t health_due_at;
    bool is_shedding;  // as of then
    Frame last_clock;  // at which systemd was told that all is well
    bool is_restoring; // so a refusal is of a line of the state file
    bool is_stand_in;  // the scene file has a fault, so its last good version plays

    // See edits.h.
    char *sockets_at;      // the `listen` that is in force; NULL if that is not the scene's to say
    Network *next_network; // opened for an edit, unless the old sockets hold its port
    int64_t move_by;       // when they must have moved; 0 unless they are to
    bool is_editing;
    enum { CHANGE_NONE, CHANGE_BY_RELAY, CHANGE_WITH_GAP } engine_change;
    int tried_rate;
} Server;

// What the control needs, but for the part in edits.h.
Host server_host(Server *server);

// Has the playout take the control's engine: at once, or by a relay if it is lent.
void server_load_engine(Server *server, bool is_from_the_top);
// Gives the engine to JACK or takes it back, as JACK comes and goes, and keeps time meanwhile.
void server_follow_jack(Server *server);
// Gives ADM-OSC the port that the scene asks for, if any.
bool server_listen_for_adm(Server *server, const Scene *scene, GError **error);
void server_announce(Server *server);
// Tells subscribers and systemd of a change in health. Call it often.
void server_report_health(Server *server);

// One moment, by the wall clock and by the engine's.
typedef struct {
    Timetag time;
    double frame;
} ClockReading;

// Has the timetags that wait follow the reading too.
ClockReading server_read_clocks(Server *server);

void server_tell(Server *server, const Message *message);
