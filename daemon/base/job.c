#include "daemon/base/job.h"

#include <glib.h>

enum { POLL_MICROSECONDS = 1000 };

static void *run(void *data)
{
    Job *job = data;
    job->work(job->data);
    job->is_running = false;
    return NULL;
}

int job_start_thread(Job *job, void (*work)(void *data), void *data)
{
    job_join(job);
    job->work = work;
    job->data = data;
    job->is_running = true;
    int failure = pthread_create(&job->thread, NULL, run, job);
    job->has_thread = !failure;
    if (failure)
        job->is_running = false;
    return failure;
}

void job_start(Job *job, void (*work)(void *data), void *data, bool in_background)
{
    job_join(job);
    if (!in_background || job_start_thread(job, work, data))
        work(data);
}

void job_join(Job *job)
{
    if (job->has_thread)
        pthread_join(job->thread, NULL);
    job->has_thread = false;
}

bool job_join_within(Job *job, int64_t microseconds)
{
    int64_t deadline = g_get_monotonic_time() + microseconds;
    while (!job_is_done(job)) {
        if (g_get_monotonic_time() > deadline)
            return false;
        g_usleep(POLL_MICROSECONDS);
    }
    job_join(job);
    return true;
}
