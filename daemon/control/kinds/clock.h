// The clock, which sets the timeline's beats and announces each.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow CLOCK_ROW;
