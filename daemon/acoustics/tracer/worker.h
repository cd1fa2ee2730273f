// Turns each listener's jobs into reports, on a thread of its own once started.
#pragma once

#include "daemon/acoustics/tracer/router.h"
#include "daemon/acoustics/tracer/survey.h"

typedef struct Worker Worker;

Worker *worker_new(Router *router);
bool worker_start(Worker *worker);
void worker_free(Worker *worker);

// Copies the job and the plan, and keeps the outlook's level.
void worker_submit(Worker *worker, const TraceJob *job, const SurveyPlan *plan,
                   const Outlook *outlook);
const TraceReport *worker_collect(Worker *worker, int listener);

// These two wait for the jobs that were submitted.
void worker_set_detectors(Worker *worker, const Detector *detectors, int count);
void worker_forget(Worker *worker, int listener);
