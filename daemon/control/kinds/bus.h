// Buses.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow BUS_ROW;
