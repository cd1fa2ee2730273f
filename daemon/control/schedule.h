// What is to happen later: messages with a time, and the server's own timers.
#pragma once

#include "daemon/control/batch.h"

typedef struct Timer Timer;
typedef void TimerAction(Control *control, void *owner);

struct Timer {
    Frame frame;
    Frame wake; // earlier than `frame` for a message, which must reach the engine in time
    uint64_t serial;
    GSequenceIter *place; // NULL unless it is set
    TimerAction *action;
    void *owner;
};

typedef struct {
    GSequence *timers;
    uint64_t serial;
    GQueue laters; // scheduled bundles
    int messages;  // in all those
    size_t bytes;
    Frame second; // of the count below
    int fired;
} Schedule;

enum { SCHEDULE_MAX = 65536, SCHEDULE_MEGABYTES_MAX = 64, SCHEDULE_RATE_MAX = 200000 };

void schedule_init(Schedule *schedule);
void schedule_clear(Schedule *schedule);

// The action runs in a batch of its own. Setting a timer again moves it.
void timer_set(Control *control, Timer *timer, Frame frame, TimerAction *action, void *owner);
void timer_cancel(Timer *timer);

// Refuses if the schedule cannot take this many more messages.
bool schedule_check_room(const Control *control, int messages, GError **error);

typedef struct {
    Frame frame;
    int64_t beat; // the clock's beat that it waits for, so that it follows the tempo; else -1
    bool is_bar;
} Due;

void schedule_messages(Control *control, const Message *messages, int count, Due due,
                       const Cause *cause);
// For a panic or a reset of this cause.
void schedule_drop_messages(Schedule *schedule, const Cause *cause);
// Those that it has scheduled, and those that would fire it.
void schedule_drop_cue(Schedule *schedule, const Thing *cue);

// After a change of tempo, or after the clock has started again.
void schedule_follow_clock(Control *control, bool has_restarted);

void schedule_run(Control *control);
Frame schedule_next_wake(const Schedule *schedule);
// The frame of the last message that does not recur.
Frame schedule_horizon(const Schedule *schedule);

// Shows each message that waits, in the order in which they came.
typedef void LaterVisit(const Message *message, Due due, const Cause *cause, void *data);
void schedule_visit(const Schedule *schedule, LaterVisit *visit, void *data);
