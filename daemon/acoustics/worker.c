#include "daemon/acoustics/worker.h"

#include "daemon/acoustics/occlusion.h"
#include "daemon/acoustics/ray_budget.h"
#include "daemon/base/job.h"

// It owns the job's sources and keeps the level.
typedef struct {
    TraceJob job;
    SurveyPlan plan;
    Level *level;
    int frames; // its own, and those of the tasks that it replaced
} Task;

struct Worker {
    Survey survey;
    RayBudget budget;
    Job thread;
    TraceReport *collected; // the caller's

    pthread_mutex_t lock; // guards the rest, and is never held while rays are cast
    pthread_cond_t changed;
    Task *waiting;
    TraceReport *fresh;
    bool busy, quitting;
};

static void free_task(Task *task)
{
    g_free((void *)task->job.sources);
    level_free(task->level);
    g_free(task);
}

static void free_report(TraceReport *report)
{
    g_free((void *)report->traces);
    g_free((void *)report->occlusions);
    g_free(report);
}

Worker *worker_new(void)
{
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    ray_budget_init(&worker->budget);
    return worker;
}

void worker_free(Worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    worker->quitting = true;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    job_join(&worker->thread);
    g_clear_pointer(&worker->waiting, free_task);
    g_clear_pointer(&worker->fresh, free_report);
    g_clear_pointer(&worker->collected, free_report);
    ray_budget_clear(&worker->budget);
    g_free(worker);
}

static GArray *measure_sources(Worker *worker, const Level *level, const TraceJob *job)
{
    const TraceSource *chosen[OCCLUSIONS_PER_FRAME];
    int count = ray_budget_choose(&worker->budget, job->sources, job->source_count, chosen);
    GArray *all = g_array_new(FALSE, FALSE, sizeof(SourceOcclusion));
    for (int i = 0; i < count; i++) {
        const TraceSource *source = chosen[i];
        Occlusion found = occlusion_measure(level, job->listener, source->position, source->size);
        SourceOcclusion one = {source->slot, source->generation, found.gain, found.lowpass};
        g_array_append_val(all, one);
    }
    return all;
}

// Called with the lock, which it lets go of meanwhile.
static void do_waiting_task(Worker *worker)
{
    Task *task = g_steal_pointer(&worker->waiting);
    worker->busy = true;
    pthread_mutex_unlock(&worker->lock);
    TraceReport *report = g_new0(TraceReport, 1);
    survey_advance(&worker->survey, &task->plan, task->level, &task->job, task->frames);
    survey_read(&worker->survey, report);
    GArray *occlusions = measure_sources(worker, task->level, &task->job);
    free_task(task);

    pthread_mutex_lock(&worker->lock);
    // A quiet source's turn is rare, so it must not be lost with a report that nobody collected.
    for (size_t i = 0; worker->fresh && i < worker->fresh->occlusion_count; i++)
        if (!ray_budget_chose(&worker->budget, worker->fresh->occlusions[i].slot))
            g_array_append_val(occlusions, worker->fresh->occlusions[i]);
    report->occlusion_count = occlusions->len;
    report->occlusions = (SourceOcclusion *)g_array_free(occlusions, FALSE);
    g_clear_pointer(&worker->fresh, free_report);
    worker->fresh = report;
    worker->busy = false;
    pthread_cond_broadcast(&worker->changed);
}

static void work(void *data)
{
    Worker *worker = data;
    pthread_mutex_lock(&worker->lock);
    while (!worker->quitting) {
        if (worker->waiting)
            do_waiting_task(worker);
        else
            pthread_cond_wait(&worker->changed, &worker->lock);
    }
    pthread_mutex_unlock(&worker->lock);
}

bool worker_start(Worker *worker)
{
    return worker->thread.has_thread || !job_start_thread(&worker->thread, "tracer", work, worker);
}

void worker_submit(Worker *worker, const TraceJob *job, const SurveyPlan *plan, const Level *level)
{
    Task *task = g_memdup2(&(Task){*job, *plan, level_ref(level)}, sizeof(Task));
    task->job.sources = g_memdup2(job->sources, job->source_count * sizeof(TraceSource));

    pthread_mutex_lock(&worker->lock);
    // No ring takes more frames than this to come round.
    task->frames = worker->waiting ? MIN(worker->waiting->frames + 1, TRACES_MAX) : 1;
    g_clear_pointer(&worker->waiting, free_task);
    worker->waiting = task;
    if (worker->thread.has_thread)
        pthread_cond_broadcast(&worker->changed);
    else
        do_waiting_task(worker);
    pthread_mutex_unlock(&worker->lock);
}

const TraceReport *worker_collect(Worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    TraceReport *fresh = g_steal_pointer(&worker->fresh);
    pthread_mutex_unlock(&worker->lock);
    if (fresh) {
        g_clear_pointer(&worker->collected, free_report);
        worker->collected = fresh;
    }
    return fresh;
}

static void drain(Worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    while (worker->busy || worker->waiting)
        pthread_cond_wait(&worker->changed, &worker->lock);
    pthread_mutex_unlock(&worker->lock);
}

void worker_set_detectors(Worker *worker, const Detector *detectors, int count)
{
    drain(worker);
    survey_set_detectors(&worker->survey, detectors, count);
    g_clear_pointer(&worker->fresh, free_report); // its values are those of the old detectors
}
