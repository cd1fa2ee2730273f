// A sound passes its values on to those of its players that have none of their own.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow SOUND_ROW;
