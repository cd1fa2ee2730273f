// Effects.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow EFFECT_ROW;
