// Turns jobs into reports, on a thread of its own once started.
#pragma once

#include "daemon/acoustics/survey.h"

typedef struct Worker Worker;

Worker *worker_new(void);
bool worker_start(Worker *worker);
void worker_free(Worker *worker);

// Copies the job and the plan, and keeps the level.
void worker_submit(Worker *worker, const TraceJob *job, const SurveyPlan *plan, const Level *level);
const TraceReport *worker_collect(Worker *worker);

// Waits for the jobs that were submitted.
void worker_set_detectors(Worker *worker, const Detector *detectors, int count);
