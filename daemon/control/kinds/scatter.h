// Birds and drips: one-shots at random times and places round the listener.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow SCATTER_ROW;
