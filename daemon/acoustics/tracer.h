// Hears the level: how far indoors the listener is, what is around, and what stands between the
// listener and each sound.
//
// One thread calls these functions. The rays run on the tracer's own thread after tracer_start(),
// and until then in the caller's, which makes an offline render repeatable. Positions and lengths
// are finite, and in the world's axes and units. Angles are degrees.
#pragma once

#include "daemon/acoustics/scenery.h"

typedef struct Tracer Tracer;

// Its traces have no length until tracer_configure().
Tracer *tracer_new(const Space *space);
// False if no thread could be made. The tracer then goes on working in the caller's.
bool tracer_start(Tracer *tracer);
void tracer_free(Tracer *tracer);

// Settings. Each applies from the next job. Strings are copied, and their ASCII case is ignored.

void tracer_configure(Tracer *tracer, const TracerSettings *settings);

Scenery *tracer_scenery(const Tracer *tracer);

// Replaces all of them, at most DETECTORS_MAX. Waits for the rays in flight, and drops a report
// that has not been collected.
void tracer_set_detectors(Tracer *tracer, const Detector *detectors, int count);

// Each frame.

// Call once a frame. The job is copied. It replaces any job that is still waiting.
void tracer_submit(Tracer *tracer, const TraceJob *job);
// NULL if there is no new report. A report stays valid until another is returned.
const TraceReport *tracer_collect(Tracer *tracer);

// At once, in the caller's thread.

Occlusion tracer_occlusion_now(const Tracer *tracer, Vec3 listener, Vec3 position, float size);
