// The listener, and the world that it stands in.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow LISTENER_ROW, WORLD_ROW;
