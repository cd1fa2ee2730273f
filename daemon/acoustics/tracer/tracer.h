// Hears the level: how far indoors the listener is, what is around, and what stands between the
// listener and each sound.
//
// One thread calls these functions. The rays run on the tracer's own thread after tracer_start(),
// and until then in the caller's, which makes an offline render repeatable. Positions and lengths
// are finite, and in the world's axes and units. Angles are degrees.
#pragma once

#include "daemon/acoustics/routes/route.h"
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

// Replaces all of them, at most DETECTORS_MAX. Waits for the rays in flight.
void tracer_set_detectors(Tracer *tracer, const Detector *detectors, int count);

// Each frame.

// Call once a frame for each listener. The job is copied. It replaces any that is still waiting.
void tracer_submit(Tracer *tracer, const TraceJob *job);
// NULL if there is no new report. A report stays valid until the listener has another.
const TraceReport *tracer_collect(Tracer *tracer, int listener);
// Frees all that is kept for a listener. Waits for the rays in flight.
void tracer_forget(Tracer *tracer, int listener);

// At once, in the caller's thread.

// Measures a source for a listener at `place`. A tracer with a thread gives the search for a way
// round only a few milliseconds, unless it `can_wait`.
Passage tracer_measure(Tracer *tracer, int listener, Vec3 place, const TraceSource *source,
                       bool can_wait);
// A copy of the source's way round as it was last measured, or NULL.
Route *tracer_copy_route(Tracer *tracer, int listener, uint32_t slot, uint32_t generation);
