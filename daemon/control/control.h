// The control thread, as its host sees it. It turns messages into commands for an engine that it
// owns, and outlives that engine. The host calls all of this from one thread.
#pragma once

#include "daemon/control/peers/host.h"
#include "daemon/control/time/timeline.h"
#include "daemon/samples/loader.h"

typedef struct Control Control;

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

// An edit may replace any of these three.
Engine *control_engine(const Control *control);
Loader *control_loader(const Control *control);
const Scene *control_scene(const Control *control);
// The address of the message that would apply the last edit as it was applied.
const char *control_last_reload(const Control *control);
const Timeline *control_timeline(const Control *control);

// Call once the messages for the very first frame are in.
void control_begin(Control *control);

// A live host's period, from which follows how early timed messages go to the engine. With
// `is_exact` every message gets that lead, so that a recording can tell its frame.
void control_set_period(Control *control, int frames, bool is_exact);

// Says which frame sounds at a time of the wall clock, so that waiting timetags can keep to that.
void control_follow_wall_clock(Control *control, double frame, double wall_seconds);

// Says how far the engine has got, takes its events, and fires the timers that are due.
void control_advance(Control *control, Frame clock);
// The same, and gives the tasks a slice. True if there is more to do at once, here or in the
// engine.
bool control_service(Control *control, Frame clock);

typedef enum { CONTROL_IDLE, CONTROL_WAITS, CONTROL_IS_BEHIND } ControlLoad;
// Whether it waits for the engine or a worker, or has left work for want of time.
ControlLoad control_load(const Control *control);
bool control_has_tasks(const Control *control);

// Applies the messages whole, on the frame `when` or at once if that has passed; or refuses them.
// `when` is 0 for messages with no timetag.
bool control_submit(Control *control, const Message *messages, int count, Frame when,
                    const Peer *from);
// Whether they could be scheduled. Refuses them if not.
bool control_vet(Control *control, const Message *messages, int count, const Peer *from);
// Counts a refusal, and tells the sender, the subscribers and the log.
void control_refuse(Control *control, const Peer *from, const char *address, const char *text);

// The answer of /server/health, which lasts until the next call. Subscribers are told of a change.
const char *control_check_health(Control *control);

// The frame by which every fade and scheduled message will have landed, and the last sound so far
// has ended. What recurs for ever does not count.
Frame control_horizon(const Control *control);
// Whether anything has started that sound.
bool control_has_played(const Control *control, const Section *sound);

// See dump/dump.h.
void control_dump(Control *control, void (*sink)(void *context, const char *lines, bool is_last),
                  void *context);

// See reload/reload.h.
void control_change_rate(Control *control, int rate);
void control_await_sounds(Control *control, const GPtrArray *names);
void control_reload_from(Control *control, const char *copy);
bool control_is_reloading(const Control *control);
void control_cancel_reloads(Control *control);
