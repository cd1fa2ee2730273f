// Materials, which the tracer is given all together.
#pragma once

#include "daemon/control/things/things.h"

extern const KindRow MATERIAL_ROW;

// For a new tracer.
void materials_send(Tree *tree);
