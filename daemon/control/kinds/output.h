// The output, and its meter.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow OUTPUT_ROW;
