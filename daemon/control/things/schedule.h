// Messages that wait for their time: bundles with a timetag, and /at.
#pragma once

#include "daemon/control/things/things.h"

typedef struct Schedule Schedule;

typedef bool Dispatch(Tree *tree, const Message *messages, int count, const Cause *cause);

// What waits for a beat follows the tempo.
typedef struct {
    Frame frame;
    bool is_beat, is_bar;
    int64_t beat;
} Due;

Schedule *schedule_new(Tree *tree, Dispatch *dispatch);
void schedule_free(Schedule *schedule);

int schedule_count(const Schedule *schedule);
// Refuses if the schedule cannot take this many more messages from the cause's cue, or else from
// its client.
bool schedule_check_room(const Schedule *schedule, const Cause *cause, int messages,
                         GError **error);
void schedule_add(Schedule *schedule, const Message *messages, int count, Due due,
                  const Cause *cause);

// For a panic or a reset of this cause.
void schedule_drop_all(Schedule *schedule, const Cause *cause);
// Drops what a cue has scheduled, and what would fire it.
void schedule_drop_cue(Thing *cue);

// Call after the beats have changed. After a seek, all that waits for one waits for the next.
void schedule_follow_beats(Schedule *schedule, bool has_moved);

// `offset` is the timeline's seconds less the wall clock's. Waiting timetags move as it does.
void schedule_follow_wall_clock(Schedule *schedule, double offset);

// The frame of the last message that does not recur.
Frame schedule_horizon(const Schedule *schedule);

// Shows each message that waits, in the order in which they came.
typedef void ScheduleVisit(const Message *message, Due due, const Cause *cause, void *data);
void schedule_visit(const Schedule *schedule, ScheduleVisit *visit, void *data);
