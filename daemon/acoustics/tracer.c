// The caller's side of the tracer: the settings and the geometry as they are now.
#include "daemon/acoustics/tracer.h"

#include "daemon/acoustics/occlusion.h"
#include "daemon/acoustics/worker.h"

struct Tracer {
    SurveyPlan plan;
    Scenery *scenery;
    Worker *worker;
};

Tracer *tracer_new(const Space *space)
{
    Tracer *tracer = g_new0(Tracer, 1);
    tracer->scenery = scenery_new(space);
    tracer->worker = worker_new();
    tracer_configure(tracer, &(TracerSettings){0});
    return tracer;
}

bool tracer_start(Tracer *tracer)
{
    scenery_allow_jobs(tracer->scenery);
    return worker_start(tracer->worker);
}

void tracer_free(Tracer *tracer)
{
    if (!tracer)
        return;
    worker_free(tracer->worker);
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

void tracer_submit(Tracer *tracer, const TraceJob *job)
{
    worker_submit(tracer->worker, job, &tracer->plan, scenery_level(tracer->scenery));
}

const TraceReport *tracer_collect(Tracer *tracer)
{
    return worker_collect(tracer->worker);
}

Occlusion tracer_occlusion_now(const Tracer *tracer, Vec3 listener, Vec3 position, float size)
{
    return occlusion_measure(scenery_level(tracer->scenery), listener, position, size);
}
