#include "daemon/base/job.h"

static void *run(void *data)
{
    Job *job = data;
    job->work(job->data);
    job->is_running = false;
    return NULL;
}

void job_start(Job *job, void (*work)(void *data), void *data, bool in_background)
{
    job_join(job);
    job->work = work;
    job->data = data;
    job->is_running = true;
    job->has_thread = in_background && pthread_create(&job->thread, NULL, run, job) == 0;
    if (!job->has_thread)
        run(job);
}

void job_join(Job *job)
{
    if (job->has_thread)
        pthread_join(job->thread, NULL);
    job->has_thread = false;
}
