// One piece of slow work on a thread of its own, for a thread that cannot wait for it.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// It begins as zeros.
typedef struct {
    void (*work)(void *data);
    void *data;
    pthread_t thread;
    bool has_thread;
    atomic_bool is_running;
} Job;

// Waits for the job's last work first. Without `in_background`, or when the system has no thread to
// spare, the work is done before this returns.
void job_start(Job *job, void (*work)(void *data), void *data, bool in_background);

// For work that must not be done on this thread. Returns 0, or an errno.
int job_start_thread(Job *job, void (*work)(void *data), void *data);

// Once it is true, all that the work wrote can be read.
static inline bool job_is_done(const Job *job)
{
    return !job->is_running;
}

void job_join(Job *job);
// False if the work is still going on by then.
bool job_join_within(Job *job, int64_t microseconds);
