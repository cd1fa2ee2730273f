// The ring of traces round the listener, and the parameters that follow from it.
#pragma once

#include "daemon/acoustics/level.h"
#include "daemon/acoustics/trace.h"

// With the 8 frames that the default ring takes to come round, this is under half a second.
enum { SMOOTHING_FRAMES = 20 };

// A moving average: unlike a one-pole filter, it arrives exactly.
typedef struct {
    bool primed;
    int next;
    float recent[SMOOTHING_FRAMES];
} Smoother;

typedef struct {
    double low, high;
    Smoother value;
} Gauge;

typedef struct {
    Trace traces[TRACES_MAX];
    int count; // 0 when every trace is due
    int next;
    Smoother indooriness;
    Gauge gauges[DETECTORS_MAX];
    int gauge_count;
} Survey;

// TracerSettings that hold no pointer.
typedef struct {
    TracerSettings settings;
    TraceChannel channel;
} SurveyPlan;

void survey_set_detectors(Survey *survey, const Detector *detectors, int count);

// Does the work of `frames` frames: more than one when jobs were replaced.
void survey_advance(Survey *survey, const SurveyPlan *plan, const Level *level, const TraceJob *job,
                    int frames);

// Sets the report's indooriness and detectors, and its traces to a copy for g_free().
void survey_read(const Survey *survey, TraceReport *report);
