// The control thread's present, and the timers that lie ahead of it.
//
// Everything is done at `now`, which never goes back, so commands reach the engine in order of time
// and nothing is done twice. `now` is the engine's clock, unless a timer that is heard has moved it
// on: those fire `lead` frames early, to reach the engine before their period is mixed.
#pragma once

#include <glib.h>
#include <math.h>

#include "daemon/model/beats.h"
#include "daemon/model/peer.h"

// Why something is being done.
typedef struct {
    Peer peer;
    int64_t hops;      // how many /at messages lie between the peer's own and this
    int line;          // of the scene, if a cue says it
    int landmark;      // an earlier such line on the way here
    struct Thing *cue; // the last on the way here, or NULL
    bool is_timetagged;
    bool is_recurring; // it comes of a scatter, or of a cue that loops
} Cause;

typedef void TimerAction(void *owner);

typedef struct {
    TimerAction *action;
    void *owner;
    bool is_quiet; // it only reports, so it needs no lead
    Frame frame;
    uint64_t serial;
    GSequenceIter *place; // NULL unless it is set
} Timer;

typedef struct {
    int rate;
    Frame now;
    Frame clock; // the engine's, as last seen
    Frame lead;
    Frame horizon; // by when every fade so far has landed, those that recur aside
    Cause cause;   // of what is being done
    Beats beats;
    GSequence *timers[2]; // by `is_quiet`
    uint64_t serial;
    Frame rate_began; // the frame on which the present rate took over, and its time
    double rate_began_seconds;
} Timeline;

void timeline_init(Timeline *timeline, int rate, Frame origin);
void timeline_clear(Timeline *timeline);

static inline Frame timeline_frames(const Timeline *timeline, double seconds)
{
    return llround(seconds * timeline->rate);
}

// From the start until now, across any change of rate.
double timeline_seconds(const Timeline *timeline);

// Setting a timer again moves it. Timers of one frame fire in the order in which they were set.
void timer_set(Timeline *timeline, Timer *timer, Frame frame);
// Sets it that many seconds from now, or cancels it if that is no frame at all.
void timer_set_after(Timeline *timeline, Timer *timer, double seconds);
// Sets it to the next of `rate` even steps a second from `origin`, leaving out those that have
// passed.
void timer_set_steadily(Timeline *timeline, Timer *timer, Frame origin, int rate);
void timer_cancel(Timer *timer);

// Moves `now` to the next timer that is due, and fires it. Without one, it moves `now` up to
// `present` and returns false.
bool timeline_step(Timeline *timeline, Frame present);
Frame timeline_next_due(const Timeline *timeline);

// Notes that something lasts until `frame`, so that a render goes on until then.
void timeline_extend_horizon(Timeline *timeline, Frame frame);

// `now` stays, and every timer keeps its time in seconds. Other frames need timeline_rescale().
void timeline_change_rate(Timeline *timeline, int rate);
Frame timeline_rescale(const Timeline *timeline, Frame frame, int old_rate);
