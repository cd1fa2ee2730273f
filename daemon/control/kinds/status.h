// The counters under /status.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow STATUS_ROW;
