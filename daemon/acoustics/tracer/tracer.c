// The caller's side of the tracer: the settings and the geometry as they are now.
#include "daemon/acoustics/tracer/tracer.h"

#include "daemon/acoustics/tracer/worker.h"

struct Tracer {
    SurveyPlan plan;
    Scenery *scenery;
    Router *router;
    Worker *worker;
    uint64_t stamp;
    bool has_thread;
};

Tracer *tracer_new(const Space *space)
{
    Tracer *tracer = g_new0(Tracer, 1);
    tracer->scenery = scenery_new(space);
    tracer->router = router_new();
    tracer->worker = worker_new(tracer->router);
    tracer_configure(tracer, &(TracerSettings){0});
    return tracer;
}

bool tracer_start(Tracer *tracer)
{
    scenery_allow_jobs(tracer->scenery);
    return tracer->has_thread = worker_start(tracer->worker);
}

void tracer_free(Tracer *tracer)
{
    if (!tracer)
        return;
    worker_free(tracer->worker);
    router_free(tracer->router);
    scenery_free(tracer->scenery);
    g_free(tracer);
}

void tracer_configure(Tracer *tracer, const TracerSettings *settings)
{
    tracer->plan = (SurveyPlan){*settings, channel_named(settings->channel)};
    TracerSettings *kept = &tracer->plan.settings;
    kept->channel = NULL;
    kept->total_trace_results = CLAMP(kept->total_trace_results, 1, TRACES_MAX);
    kept->traces_per_frame = CLAMP(kept->traces_per_frame, 1, TRACES_MAX);
}

Scenery *tracer_scenery(const Tracer *tracer)
{
    return tracer->scenery;
}

void tracer_set_detectors(Tracer *tracer, const Detector *detectors, int count)
{
    count = MIN(count, DETECTORS_MAX);
    worker_set_detectors(tracer->worker, detectors, count);
    scenery_set_detectors(tracer->scenery, detectors, count);
}

static Outlook outlook_from(Tracer *tracer, int listener, Vec3 place, Haste haste)
{
    return (Outlook){scenery_level(tracer->scenery),
                     listener,
                     place,
                     ++tracer->stamp,
                     haste,
                     !tracer->has_thread};
}

void tracer_submit(Tracer *tracer, const TraceJob *job)
{
    Outlook outlook = outlook_from(tracer, job->listener_number, job->listener, HASTE_ROUTINE);
    worker_submit(tracer->worker, job, &tracer->plan, &outlook);
}

const TraceReport *tracer_collect(Tracer *tracer, int listener)
{
    return worker_collect(tracer->worker, listener);
}

void tracer_forget(Tracer *tracer, int listener)
{
    worker_forget(tracer->worker, listener);
}

Passage tracer_measure(Tracer *tracer, int listener, Vec3 place, const TraceSource *source,
                       bool can_wait)
{
    Outlook outlook = outlook_from(tracer, listener, place, HASTE_START);
    outlook.is_patient |= can_wait;
    Passage passage;
    router_measure(tracer->router, &outlook, source, &passage);
    return passage;
}

Route *tracer_copy_route(Tracer *tracer, int listener, uint32_t slot, uint32_t generation)
{
    return router_copy_route(tracer->router, listener, slot, generation);
}
