#include "daemon/base/job.h"

#include <glib.h>
#include <signal.h>

enum {
    POLL_MICROSECONDS = 1000,
    // Ample for the decoders. The usual 8 MiB would all be resident in a server that locks memory.
    LASTING_STACK_BYTES = 512 << 10,
    TASK_STACK_BYTES = 8 << 20, // a mesh's parser recurses
};

static void *run(void *data)
{
    Job *job = data;
    job->work(job->data);
    job->is_running = false;
    return NULL;
}

static int spawn(Job *job, const char *name, size_t stack_bytes, JobWork *work, void *data)
{
    job_join(job);
    job->work = work;
    job->data = data;
    job->is_running = true;
    sigset_t signals;
    sigfillset(&signals);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_attr_setsigmask_np(&attributes, &signals);
    int failure = pthread_create(&job->thread, &attributes, run, job);
    pthread_attr_destroy(&attributes);
    job->has_thread = !failure;
    if (failure)
        job->is_running = false;
    else
        pthread_setname_np(job->thread, name);
    return failure;
}

int job_start_thread(Job *job, const char *name, JobWork *work, void *data)
{
    return spawn(job, name, LASTING_STACK_BYTES, work, data);
}

void job_start(Job *job, JobWork *work, void *data, bool in_background)
{
    job_join(job);
    if (!in_background || spawn(job, "task", TASK_STACK_BYTES, work, data))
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

bool jobs_add(Jobs *jobs, const char *name, JobWork *work, void *data)
{
    if (jobs->count == G_N_ELEMENTS(jobs->each) ||
        job_start_thread(&jobs->each[jobs->count], name, work, data))
        return false;
    jobs->count++;
    return true;
}

void jobs_join(Jobs *jobs)
{
    while (jobs->count)
        job_join(&jobs->each[--jobs->count]);
}
