// Work on a thread of its own. Every thread of the daemon is started here, and takes no signals.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef void JobWork(void *data);

// It begins as zeros.
typedef struct {
    JobWork *work;
    void *data;
    pthread_t thread;
    bool has_thread;
    atomic_bool is_running;
} Job;

// For one slow task. Waits for the job's last work first. Without `in_background`, or when the
// system has no thread to spare, the work is done before this returns.
void job_start(Job *job, JobWork *work, void *data, bool in_background);

// For a lasting thread, which gets a small stack. Returns 0, or an errno.
int job_start_thread(Job *job, const char *name, JobWork *work, void *data);

// Once it is true, all that the work wrote can be read.
static inline bool job_is_done(const Job *job)
{
    return !job->is_running;
}

void job_join(Job *job);
// False if the work is still going on by then.
bool job_join_within(Job *job, int64_t microseconds);

// Lasting threads that are joined together. It begins as zeros.
typedef struct {
    Job each[32];
    int count;
} Jobs;

// False if there is no room, or the system refuses.
bool jobs_add(Jobs *jobs, const char *name, JobWork *work, void *data);
void jobs_join(Jobs *jobs);
