// Parameters: numbers for curves and weights.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow PARAM_ROW;

// With NO_SECONDS these take the parameter's own glide.
void param_set(Thing *param, double value, double seconds);
// For what the tracer finds, of which each output has its own value. Main's is the shared one.
void param_set_traced(Thing *thing, const Thing *output, float value, double seconds);
void param_return_to_default(Thing *param, double seconds);
