#include "daemon/acoustics/worker.h"

#include "daemon/acoustics/occlusion.h"
#include "daemon/acoustics/ray_budget.h"
#include "daemon/base/job.h"

typedef struct {
    TraceJob job;
    SurveyPlan plan;
    GArray *sources, *obstacles;
} Task;

typedef struct {
    TraceReport report;
    GArray *traces, *occlusions;
} Result;

enum { CALLERS, BETWEEN, WORKERS, BUFFERS };

struct Worker {
    Space space;
    Survey survey;
    RayBudget budget;
    Task tasks[BUFFERS];
    Result results[BUFFERS];
    Job thread;

    pthread_mutex_t lock; // guards the buffers between, and what follows
    pthread_cond_t changed;
    int frames_waiting;
    bool busy, result_waiting, quitting;
};

#define SWAP(a, b)            \
    do {                      \
        typeof(a) held = (a); \
        (a) = (b);            \
        (b) = held;           \
    } while (0)

Worker *worker_new(const Space *space)
{
    Worker *worker = g_new0(Worker, 1);
    worker->space = *space;
    ray_budget_init(&worker->budget);
    for (int i = 0; i < BUFFERS; i++) {
        worker->tasks[i].sources = g_array_new(FALSE, FALSE, sizeof(TraceSource));
        worker->tasks[i].obstacles = g_array_new(FALSE, FALSE, sizeof(Obstacle));
        worker->results[i].traces = g_array_new(FALSE, FALSE, sizeof(Trace));
        worker->results[i].occlusions = g_array_new(FALSE, FALSE, sizeof(SourceOcclusion));
    }
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->changed, NULL);
    return worker;
}

void worker_free(Worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    worker->quitting = true;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    job_join(&worker->thread);
    for (int i = 0; i < BUFFERS; i++) {
        g_array_unref(worker->tasks[i].sources);
        g_array_unref(worker->tasks[i].obstacles);
        g_array_unref(worker->results[i].traces);
        g_array_unref(worker->results[i].occlusions);
    }
    ray_budget_clear(&worker->budget);
    pthread_cond_destroy(&worker->changed);
    pthread_mutex_destroy(&worker->lock);
    g_free(worker);
}

// Returns the copy.
static const void *refill(GArray *array, const void *items, size_t count)
{
    g_array_set_size(array, 0);
    return g_array_append_vals(array, items, count)->data;
}

static void measure_sources(Worker *worker, const Level *level, const TraceJob *job, GArray *into)
{
    const TraceSource *chosen[OCCLUSIONS_PER_FRAME];
    int count = ray_budget_choose(&worker->budget, job->sources, job->source_count, chosen);
    g_array_set_size(into, count);
    for (int i = 0; i < count; i++) {
        const TraceSource *source = chosen[i];
        Occlusion found = occlusion_measure(level, job->listener, source->position, source->size);
        g_array_index(into, SourceOcclusion, i) =
            (SourceOcclusion){source->slot, source->generation, found.gain, found.lowpass};
    }
}

static void perform(Worker *worker, const Task *task, int frames, Result *result)
{
    Level level = {&worker->space, (const Obstacle *)task->obstacles->data, task->obstacles->len};
    Survey *survey = &worker->survey;
    survey_advance(survey, &task->plan, &level, &task->job, frames);
    survey_read(survey, &result->report);
    result->report.traces = refill(result->traces, survey->traces, survey->count);
    result->report.trace_count = survey->count;
    measure_sources(worker, &level, &task->job, result->occlusions);
}

// A quiet source's turn is rare, so it must not be lost with a report that nobody collected.
static void carry_over(const RayBudget *budget, const GArray *uncollected, GArray *into)
{
    for (unsigned i = 0; i < uncollected->len; i++) {
        SourceOcclusion old = g_array_index(uncollected, SourceOcclusion, i);
        if (!ray_budget_chose(budget, old.slot))
            g_array_append_val(into, old);
    }
}

static void publish(Worker *worker)
{
    Result *result = &worker->results[WORKERS];
    if (worker->result_waiting)
        carry_over(&worker->budget, worker->results[BETWEEN].occlusions, result->occlusions);
    result->report.occlusions = (const SourceOcclusion *)result->occlusions->data;
    result->report.occlusion_count = result->occlusions->len;
    SWAP(worker->results[WORKERS], worker->results[BETWEEN]);
    worker->result_waiting = true;
}

// Called with the lock, which it lets go of meanwhile.
static void do_waiting_task(Worker *worker)
{
    SWAP(worker->tasks[BETWEEN], worker->tasks[WORKERS]);
    int frames = worker->frames_waiting;
    worker->frames_waiting = 0;
    worker->busy = true;

    pthread_mutex_unlock(&worker->lock);
    perform(worker, &worker->tasks[WORKERS], frames, &worker->results[WORKERS]);
    pthread_mutex_lock(&worker->lock);

    publish(worker);
    worker->busy = false;
    pthread_cond_broadcast(&worker->changed);
}

static void work(void *data)
{
    Worker *worker = data;
    pthread_mutex_lock(&worker->lock);
    while (!worker->quitting) {
        if (worker->frames_waiting > 0)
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
    Task *task = &worker->tasks[CALLERS];
    task->job = *job;
    task->job.sources = refill(task->sources, job->sources, job->source_count);
    task->plan = *plan;
    refill(task->obstacles, level->obstacles, level->count);

    pthread_mutex_lock(&worker->lock);
    SWAP(worker->tasks[CALLERS], worker->tasks[BETWEEN]);
    // No ring takes more frames than this to come round.
    worker->frames_waiting = MIN(worker->frames_waiting + 1, TRACES_MAX);
    if (worker->thread.has_thread)
        pthread_cond_broadcast(&worker->changed);
    else
        do_waiting_task(worker);
    pthread_mutex_unlock(&worker->lock);
}

const TraceReport *worker_collect(Worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    bool fresh = worker->result_waiting;
    if (fresh)
        SWAP(worker->results[BETWEEN], worker->results[CALLERS]);
    worker->result_waiting = false;
    pthread_mutex_unlock(&worker->lock);
    return fresh ? &worker->results[CALLERS].report : NULL;
}

void worker_drain(Worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    while (worker->busy || worker->frames_waiting > 0)
        pthread_cond_wait(&worker->changed, &worker->lock);
    pthread_mutex_unlock(&worker->lock);
}

void worker_set_detectors(Worker *worker, const Detector *detectors, int count)
{
    worker_drain(worker);
    survey_set_detectors(&worker->survey, detectors, count);
    worker->result_waiting = false; // its values are those of the old detectors
}
