// The verbs under /server.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow SERVER_ROW;
