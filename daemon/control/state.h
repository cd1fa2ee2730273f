// The control thread's insides, for its own files alone.
#pragma once

#include "daemon/control/batch.h"
#include "daemon/control/clock.h"
#include "daemon/control/dispatch.h"
#include "daemon/control/dump.h"
#include "daemon/control/foreign.h"
#include "daemon/control/loads.h"
#include "daemon/control/overtaking.h"
#include "daemon/control/params.h"
#include "daemon/control/players.h"
#include "daemon/control/properties.h"
#include "daemon/control/queries.h"
#include "daemon/control/reload.h"
#include "daemon/control/resume.h"
#include "daemon/control/scatter.h"
#include "daemon/control/schedule.h"
#include "daemon/control/sounds.h"
#include "daemon/control/staging.h"
#include "daemon/control/subscriptions.h"
#include "daemon/control/tags.h"
#include "daemon/control/things.h"
#include "daemon/control/tracing.h"
#include "daemon/model/rules.h"

struct Control {
    Host host;
    int rate;
    bool has_threads;
    Scene *scene;
    char *scene_copy; // see control_reload_from()
    Panner *panner;
    Hrtf *hrtf;
    Loader *loader;
    Engine *engine;
    GRand *random;

    Frame now;
    Frame period;  // 0 offline, where nothing has to be sent ahead
    Frame horizon; // see control_horizon()
    int64_t errors;
    int32_t boot_id;
    Frame suggestions_until; // see control_may_suggest()

    Registry things[KIND_COUNT];
    Frame next_sweep[KIND_COUNT];
    double target_distance; // from the listener to the point that it was last turned to
    Foreign foreign;

    GArray *steps; // of the messages being dispatched
    Draft draft;
    Players players;
    GQueue loads;      // of Load, in the order asked for
    GQueue tickets;    // lent to the engine
    GQueue dumps;      // being written
    GQueue reloads;    // the one under way, and one to follow it
    GQueue sent_ahead; // in order of time; see overtaking.h
    Schedule schedule;
    Clock clock;
    Subscriptions subscriptions;
    Tracing tracing;
};

static inline Frame control_frames(const Control *control, double seconds)
{
    return llround(seconds * control->rate);
}

// A number drawn evenly from a MIN MAX key's range.
double control_draw(Control *control, const Thing *thing, KeyId key);

// Looking for the nearest name takes time, so a flood of mistakes gets few suggestions.
bool control_may_suggest(Control *control);

void control_log(Control *control, bool is_fault, const char *format, ...) G_GNUC_PRINTF(3, 4);
void control_send(Control *control, const Peer *to, int count, const Message *message, Frame when);
void control_take_events(Control *control);
