// The tracer and its detectors. The tracer is fed sixty times a second, and what comes back is
// turned into parameters and occlusion.
#pragma once

#include "daemon/control/things/things.h"

extern const KindRow TRACER_ROW, DETECTOR_ROW;

// Call when the first frame is over, and for each new tracer.
void tracing_begin(Tree *tree);
// Takes the tracer's report, if it has a new one.
void tracing_service(Tree *tree);
