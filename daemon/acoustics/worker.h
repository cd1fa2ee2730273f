// Turns jobs into reports, on a thread of its own once started.
//
// Jobs and reports each pass through three buffers: one with the caller, one with the worker, and
// one between them. The lock is held only to exchange them, never while rays are cast.
#pragma once

#include "daemon/acoustics/survey.h"

typedef struct Worker Worker;

Worker *worker_new(const Space *space);
bool worker_start(Worker *worker);
void worker_free(Worker *worker);

// Copies everything but the meshes.
void worker_submit(Worker *worker, const TraceJob *job, const SurveyPlan *plan, const Level *level);
const TraceReport *worker_collect(Worker *worker);

// Waits for the jobs that were submitted. Until the next one, no other thread touches a mesh.
void worker_drain(Worker *worker);

// Drains first.
void worker_set_detectors(Worker *worker, const Detector *detectors, int count);
