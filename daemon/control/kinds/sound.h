// A sound passes its values on to those of its players that have none of their own.
#pragma once

#include "daemon/control/things/things.h"

extern const KindRow SOUND_ROW;

// False while so many files are being read for their lengths that one more would get no value.
bool sounds_can_measure(const Tree *tree);
