// The control thread's world: names, lifetimes, the schedule, queries and subscriptions.
//
// It turns messages into commands for an engine that it owns. It knows no socket, JACK or clock;
// its host supplies those, and calls all of this from one thread.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/model/peer.h"
#include "daemon/model/scene.h"
#include "daemon/samples/loader.h"

typedef struct Control Control;

typedef struct {
    double load;
    int64_t xruns, dropped;
    int period;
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

    // These may be NULL.
    void (*status)(void *context, HostStatus *status);
    void (*set_reply_port)(void *context, const Peer *peer, int port);
    bool (*is_connected)(void *context, const Peer *peer);
    // Each message from outside that a render would need, as it applies.
    void (*record)(void *context, const Message *message, Frame when);
    // A reload has put an edit in the place of this text.
    void (*record_edit)(void *context, const char *old_text, Frame when);
} Host;

typedef struct {
    int rate;
    Frame origin;
    uint32_t seed;
    bool has_threads; // else files are read and rays cast in the caller's, repeatably
    Host host;
} ControlOptions;

// Takes the scene, loads the sounds that it names, and queues the commands that set it going.
Control *control_new(Scene *scene, const ControlOptions *options, GError **error);
// Nothing may be rendering.
void control_free(Control *control);

Engine *control_engine(Control *control);
Loader *control_loader(Control *control);
const Scene *control_scene(const Control *control);

// Call once the messages for the very first frame are in, as the tracer starts from there.
void control_begin(Control *control);

// Says what the time is, takes the engine's events, and does what is due. True if that gave the
// engine more to do.
bool control_service(Control *control, Frame now);

// The frame at which control_service() next has something to do, whatever the engine says.
Frame control_next_due(const Control *control);
// Whether it is waiting for the engine or the loader, and so should be serviced soon.
bool control_is_waiting(const Control *control);

// The same without questions to the engine, of which a tracer or a subscriber always has more.
bool control_has_loads(const Control *control);

// A live host's period, from which follows how early scheduled messages go to the engine.
void control_set_period(Control *control, int frames);

// Applies the messages whole, on the frame `when` or at once if that has passed; or refuses them.
bool control_submit(Control *control, const Message *messages, int count, Frame when,
                    const Peer *from);
// Whether they could be scheduled. Refuses them if not.
bool control_vet(Control *control, const Message *messages, int count, const Peer *from);

// Counts a refusal, and tells the sender, the subscribers and the log.
void control_refuse(Control *control, const Peer *from, const char *address, const char *text);

// The frame by which every fade and scheduled message will have landed, and the last sound so far
// has ended. What recurs for ever does not count.
Frame control_horizon(const Control *control);

// Whether anything has started that sound.
bool control_has_played(const Control *control, const Section *sound);

// Writes the state as a score, which restores it when applied to the freshly loaded scene. The text
// comes in whole lines, over as many services as it takes to keep each of them short.
typedef void DumpSink(void *context, const char *lines, bool is_last);
void control_dump(Control *control, DumpSink *sink, void *context);

// Reloads. With threads they load in the background. One whose scene needs another engine, other
// ports or other sockets then waits for the host to build a successor.
bool control_is_reloading(const Control *control);
// That scene, or NULL.
const Scene *control_misfit(const Control *control);
// Refuses an edited scene that names a bad file, unless the one that plays does too. The control
// must have loaded its sounds.
bool control_check_edit(Control *control, const Scene *playing, const Scene *scene, GError **error);
// Ends that reload. `error` is NULL if there is a successor.
void control_end_misfit(Control *control, const GError *error);
// Has reloads read this copy of an earlier version, or with NULL the scene itself again.
void control_reload_from(Control *control, const char *copy);
// Gives up every reload, so that no sync waits for one. True if there was any.
bool control_drop_reloads(Control *control);

// After restoring a state that was saved under this earlier version of the scene: what has been
// edited since replaces what messages had set.
void control_prefer_edits(Control *control, const Scene *earlier);

// Takes over what no dump holds: the boot id, the count of errors and the subscribers.
void control_inherit(Control *control, Control *old);
