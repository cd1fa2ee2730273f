// Work that outlasts its message: a wide query, a dump, a reload, the wait for a file. Tasks take
// turns in slices of about a millisecond, so none holds up a timer or another client.
//
// Of the tasks that have run out of time, one gets a slice in each round. A client's long tasks of
// one sort go one after another, so asking often gains it no more time.
#pragma once

#include "daemon/control/time/timeline.h"

typedef struct Task Task;

// Which later /server/sync waits for a task.
typedef enum { HOLDS_OWN_PEER, HOLDS_EVERYONE } Holding;

// A task's own struct begins with this, and comes from g_malloc().
struct Task {
    bool (*step)(Task *task);  // true once it is done
    void (*clear)(Task *task); // frees what it holds
    Holding holding;
    Cause cause;
    GList link;
    bool (*is_for)(const Task *task, const Peer *peer); // where more than its cause asked for it
    uint64_t turn; // its place in the line, if its last step ran out of time; else 0
    Task *awaited; // the client's task before it, which is long or may turn out to be
    bool is_long, is_awaited;
    bool is_deferred; // it has yet to take its first step
};

typedef struct {
    GQueue all;         // oldest first
    bool is_sliced;     // not in a render, whose result must not depend on the processor's speed
    bool is_behind;     // work has been left for want of time
    const GQueue *held; // the replies that wait for their frame
    Task *stepping;
    uint64_t turns;
    int64_t deadline;
    unsigned units;
} Tasks;

// Takes a first step at once if it may, and keeps the task if that was not the last.
void tasks_begin(Tasks *tasks, Task *task, const Cause *cause);
// One round. Each step is taken under its task's `*cause`, and followed by `commit`.
void tasks_take_turns(Tasks *tasks, Cause *cause, void (*commit)(void *context), void *context);
// Ends each task that takes these steps, or with NULL every one.
void tasks_cancel(Tasks *tasks, bool (*step)(Task *task));

// How many tasks take these steps. `peer` is NULL for everyone's.
int tasks_count(const Tasks *tasks, bool (*step)(Task *task), const Peer *peer);
// Whether an older task holds this one back: one of its own client's, or else as `holding` says.
bool tasks_hold_back(const Task *task, bool heeds_others);
// Whether an older task takes the same steps.
bool task_has_elder(const Task *task);

void tasks_open_slice(Tasks *tasks);
// Call before each small unit of work. New work always has room for a few hundred.
bool tasks_have_time(Tasks *tasks);
