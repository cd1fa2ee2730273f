// Reverbs, each with the zone where it is heard.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow REVERB_ROW;
