// [acoustics]: its settings, and the frames in which the rooms are traced for each listener.
#pragma once

#include "daemon/control/things/things.h"

extern const KindRow ACOUSTICS_ROW;

// Call when there is a new tracer, and at the first frame.
void acoustics_begin(Tree *tree);
// Passes what the worker has found on to the engine.
void acoustics_service(Tree *tree);
