#include "daemon/control/time/tasks.h"

enum { SLICE_MICROSECONDS = 1000, FREE_UNITS = 256, UNITS_PER_LOOK = 16 };
// Replies that are held back leave all at once, and that takes about a slice for this many.
enum { HELD_MAX = 128 };

// True once the task is done.
static bool take_step(Tasks *tasks, Task *task)
{
    bool was_behind = tasks->is_behind;
    Task *outer = tasks->stepping;
    tasks->is_behind = false;
    tasks->stepping = task;
    bool is_done = task->step(task);
    tasks->stepping = outer;
    task->turn = tasks->is_behind ? ++tasks->turns : 0;
    tasks->is_behind |= was_behind;
    return is_done;
}

static Task *long_elder_of(const Tasks *tasks, const Task *task)
{
    for (const GList *link = tasks->all.tail; link; link = link->prev) {
        Task *elder = link->data;
        if ((elder->is_long || elder->is_deferred) && elder->step == task->step &&
            peer_is_same_client(&elder->cause.peer, &task->cause.peer))
            return elder;
    }
    return NULL;
}

// Whatever waits for the task waits for what that does instead.
static void stand_aside(Task *task)
{
    for (const GList *link = task->link.next; link && task->is_awaited; link = link->next)
        if (((Task *)link->data)->awaited == task)
            ((Task *)link->data)->awaited = task->awaited;
    task->is_awaited = false;
}

static void tasks_end(Tasks *tasks, Task *task)
{
    stand_aside(task);
    g_queue_unlink(&tasks->all, &task->link);
    task->clear(task);
    g_free(task);
}

void tasks_begin(Tasks *tasks, Task *task, const Cause *cause)
{
    task->cause = *cause;
    task->awaited = long_elder_of(tasks, task);
    task->is_deferred = task->awaited;
    if (task->awaited)
        task->awaited->is_awaited = true;
    task->link.data = task;
    g_queue_push_tail_link(&tasks->all, &task->link);
    if (!task->awaited && take_step(tasks, task))
        tasks_end(tasks, task);
}

static uint64_t first_turn(const Tasks *tasks)
{
    uint64_t first = UINT64_MAX;
    for (const GList *link = tasks->all.head; link; link = link->next)
        if (((Task *)link->data)->turn)
            first = MIN(first, ((Task *)link->data)->turn);
    return first;
}

// The first steps that were deferred have a slice between them.
void tasks_take_turns(Tasks *tasks, Cause *cause, void (*commit)(void *context), void *context)
{
    uint64_t turn = first_turn(tasks);
    int64_t left_for_deferred = SLICE_MICROSECONDS;
    for (GList *link = tasks->all.head; link;) {
        Task *task = link->data;
        bool lacks_time = task->turn > turn || (task->is_deferred && left_for_deferred <= 0);
        tasks->is_behind |= lacks_time && !task->awaited;
        if (lacks_time || task->awaited) {
            link = link->next;
            continue;
        }
        int64_t began = task->is_deferred ? g_get_monotonic_time() : 0;
        tasks_open_slice(tasks);
        tasks->units = task->is_long ? FREE_UNITS : 0;
        *cause = task->cause;
        bool is_done = take_step(tasks, task);
        commit(context);
        left_for_deferred -= task->is_deferred ? g_get_monotonic_time() - began : 0;
        task->is_deferred = false;
        link = link->next;
        if (is_done)
            tasks_end(tasks, task);
        else if (!task->is_long)
            stand_aside(task);
    }
}

void tasks_cancel(Tasks *tasks, bool (*step)(Task *task))
{
    for (GList *link = tasks->all.head, *next; link; link = next) {
        next = link->next;
        if (!step || ((Task *)link->data)->step == step)
            tasks_end(tasks, link->data);
    }
}

int tasks_count(const Tasks *tasks, bool (*step)(Task *task), const Peer *peer)
{
    int count = 0;
    for (const GList *link = tasks->all.head; link; link = link->next) {
        const Task *task = link->data;
        count += task->step == step && (!peer || peer_is_same_client(peer, &task->cause.peer));
    }
    return count;
}

bool tasks_hold_back(const Task *task, bool heeds_others)
{
    for (const GList *link = task->link.prev; link; link = link->prev) {
        const Task *elder = link->data;
        if ((heeds_others && elder->holding == HOLDS_EVERYONE) ||
            (elder->is_for && elder->is_for(elder, &task->cause.peer)) ||
            peer_is_same_client(&elder->cause.peer, &task->cause.peer))
            return true;
    }
    return false;
}

bool task_has_elder(const Task *task)
{
    for (const GList *link = task->link.prev; link; link = link->prev)
        if (((const Task *)link->data)->step == task->step)
            return true;
    return false;
}

void tasks_open_slice(Tasks *tasks)
{
    tasks->units = 0;
    tasks->deadline = 0;
}

// The clock is first read once the work has turned out to be long, so short work never pays for it.
bool tasks_have_time(Tasks *tasks)
{
    if (!tasks->is_sliced || tasks->units < FREE_UNITS || tasks->units % UNITS_PER_LOOK) {
        tasks->units++;
        return true;
    }
    int64_t now = g_get_monotonic_time();
    tasks->deadline = tasks->deadline ? tasks->deadline : now + SLICE_MICROSECONDS;
    tasks->is_behind |= now >= tasks->deadline;
    bool has_time = now < tasks->deadline && !(tasks->stepping && tasks->held->length >= HELD_MAX);
    if (tasks->stepping)
        tasks->stepping->is_long |= !has_time;
    tasks->units += has_time;
    return has_time;
}
