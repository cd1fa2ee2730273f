#include "daemon/acoustics/tracer/worker.h"

#include "daemon/acoustics/tracer/ray_budget.h"
#include "daemon/base/crew.h"

// It owns the job's sources and keeps the outlook's level.
typedef struct {
    TraceJob job;
    SurveyPlan plan;
    Outlook outlook;
    int frames; // its own, and those of the tasks that it replaced
} Task;

// What one listener has.
typedef struct {
    Survey survey;
    RayBudget budget;
    TraceReport *collected; // the caller's
    Task *waiting;          // this and the next are guarded by the lock
    TraceReport *fresh;
} Post;

struct Worker {
    Router *router;
    Detector detectors[DETECTORS_MAX]; // without their names
    int detector_count;

    Crew crew; // its lock guards the rest, and is never held while rays are cast
    Post *posts[LISTENERS_MAX];
    GQueue queue; // of the posts that have a task waiting
    bool busy;
};

static void free_task(Task *task)
{
    g_free((void *)task->job.sources);
    level_free((Level *)task->outlook.level);
    g_free(task);
}

static void free_report(TraceReport *report)
{
    g_free((void *)report->traces);
    g_free((void *)report->passages);
    g_free(report);
}

static void free_post(Post *post)
{
    g_clear_pointer(&post->waiting, free_task);
    g_clear_pointer(&post->fresh, free_report);
    g_clear_pointer(&post->collected, free_report);
    ray_budget_clear(&post->budget);
    g_free(post);
}

Worker *worker_new(Router *router)
{
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){router, .crew = CREW_INIT};
    return worker;
}

void worker_free(Worker *worker)
{
    crew_stop(&worker->crew);
    for (int i = 0; i < LISTENERS_MAX; i++)
        g_clear_pointer(&worker->posts[i], free_post);
    g_queue_clear(&worker->queue);
    g_free(worker);
}

static GArray *measure_sources(Router *router, Post *post, const Task *task)
{
    const TraceSource *chosen[PASSAGES_PER_FRAME];
    int count = ray_budget_choose(&post->budget, task->job.sources, task->job.source_count, chosen);
    GArray *all = g_array_sized_new(FALSE, FALSE, sizeof(SourcePassage), count);
    router_advance(router, &task->outlook);
    for (int i = 0; i < count; i++) {
        SourcePassage one = {chosen[i]->slot, chosen[i]->generation};
        if (router_measure(router, &task->outlook, chosen[i], &one.passage))
            g_array_append_val(all, one);
    }
    return all;
}

// A quiet source's turn is rare, so it must not be lost with a report that nobody collected.
static void keep_uncollected(GArray *passages, const TraceReport *earlier)
{
    guint count = passages->len;
    for (size_t i = 0; i < earlier->passage_count; i++) {
        guint later = 0;
        while (later < count &&
               g_array_index(passages, SourcePassage, later).slot != earlier->passages[i].slot)
            later++;
        if (later == count)
            g_array_append_val(passages, earlier->passages[i]);
    }
}

static bool do_next_task(void *data)
{
    Worker *worker = data;
    Post *post = g_queue_pop_head(&worker->queue);
    if (!post)
        return false;
    Task *task = g_steal_pointer(&post->waiting);
    worker->busy = true;
    pthread_mutex_unlock(&worker->crew.lock);
    TraceReport *report = g_new0(TraceReport, 1);
    survey_advance(&post->survey, &task->plan, task->outlook.level, &task->job, task->frames);
    survey_read(&post->survey, report);
    GArray *passages = measure_sources(worker->router, post, task);
    free_task(task);

    pthread_mutex_lock(&worker->crew.lock);
    if (post->fresh)
        keep_uncollected(passages, post->fresh);
    report->passage_count = passages->len;
    report->passages = (SourcePassage *)g_array_free(passages, FALSE);
    g_clear_pointer(&post->fresh, free_report);
    post->fresh = report;
    worker->busy = false;
    pthread_cond_broadcast(&worker->crew.has_news);
    return true;
}

static void work(void *worker)
{
    crew_serve(&((Worker *)worker)->crew, do_next_task, worker);
}

bool worker_start(Worker *worker)
{
    return worker->crew.threads.count || jobs_add(&worker->crew.threads, "tracer", work, worker);
}

static Post *post_of(Worker *worker, int listener)
{
    Post **post = &worker->posts[listener];
    if (!*post) {
        *post = g_new0(Post, 1);
        ray_budget_init(&(*post)->budget);
        survey_set_detectors(&(*post)->survey, worker->detectors, worker->detector_count);
    }
    return *post;
}

void worker_submit(Worker *worker, const TraceJob *job, const SurveyPlan *plan,
                   const Outlook *outlook)
{
    Task *task = g_memdup2(&(Task){*job, *plan, *outlook}, sizeof(Task));
    task->job.sources = g_memdup2(job->sources, job->source_count * sizeof(TraceSource));
    level_ref(outlook->level);

    pthread_mutex_lock(&worker->crew.lock);
    Post *post = post_of(worker, outlook->listener);
    // No ring takes more frames than this to come round.
    task->frames = post->waiting ? MIN(post->waiting->frames + 1, TRACES_MAX) : 1;
    if (post->waiting)
        free_task(post->waiting);
    else
        g_queue_push_tail(&worker->queue, post);
    post->waiting = task;
    if (worker->crew.threads.count)
        pthread_cond_broadcast(&worker->crew.has_news);
    else
        do_next_task(worker);
    pthread_mutex_unlock(&worker->crew.lock);
}

const TraceReport *worker_collect(Worker *worker, int listener)
{
    Post *post = worker->posts[listener];
    if (!post)
        return NULL;
    pthread_mutex_lock(&worker->crew.lock);
    TraceReport *fresh = g_steal_pointer(&post->fresh);
    pthread_mutex_unlock(&worker->crew.lock);
    if (fresh) {
        g_clear_pointer(&post->collected, free_report);
        post->collected = fresh;
    }
    return fresh;
}

static void drain(Worker *worker)
{
    pthread_mutex_lock(&worker->crew.lock);
    while (worker->busy || worker->queue.head)
        pthread_cond_wait(&worker->crew.has_news, &worker->crew.lock);
    pthread_mutex_unlock(&worker->crew.lock);
}

void worker_set_detectors(Worker *worker, const Detector *detectors, int count)
{
    drain(worker);
    for (worker->detector_count = 0; worker->detector_count < count; detectors++)
        worker->detectors[worker->detector_count++] =
            (Detector){NULL, detectors->low, detectors->high};
    for (int i = 0; i < LISTENERS_MAX; i++) {
        Post *post = worker->posts[i];
        if (!post)
            continue;
        survey_set_detectors(&post->survey, worker->detectors, count);
        // Its values are those of the old detectors, but its passages hold.
        if (post->fresh)
            post->fresh->detector_count = 0;
    }
}

void worker_forget(Worker *worker, int listener)
{
    drain(worker);
    g_clear_pointer(&worker->posts[listener], free_post);
    router_forget(worker->router, listener);
}
