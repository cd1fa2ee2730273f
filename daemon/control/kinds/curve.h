// Curves and envelopes.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow CURVE_ROW;
