#include "daemon/control/time/tasks.h"

enum { SLICE_MICROSECONDS = 1000, UNITS_PER_LOOK = 256 };

void tasks_begin(Tasks *tasks, Task *task, const Cause *cause)
{
    task->cause = *cause;
    task->link.data = task;
    g_queue_push_tail_link(&tasks->all, &task->link);
    if (task->step(task))
        tasks_end(tasks, task);
}

void tasks_end(Tasks *tasks, Task *task)
{
    g_queue_unlink(&tasks->all, &task->link);
    task->clear(task);
    g_free(task);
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

// The clock is first read once the work has turned out to be long, so short work never pays for it.
void tasks_open_slice(Tasks *tasks, int shares)
{
    tasks->units = 0;
    tasks->deadline = -SLICE_MICROSECONDS / shares;
}

bool tasks_have_time(Tasks *tasks)
{
    if (!tasks->is_sliced || (tasks->units + 1) % UNITS_PER_LOOK) {
        tasks->units++;
        return true;
    }
    int64_t now = g_get_monotonic_time();
    if (tasks->deadline <= 0)
        tasks->deadline = now - tasks->deadline;
    tasks->is_behind |= now >= tasks->deadline;
    tasks->units += now < tasks->deadline;
    return now < tasks->deadline;
}
