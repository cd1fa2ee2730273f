// Tags: fades, crossfades, pauses and leases over many emitters.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow TAG_ROW;
