// Paths: lines that emitters and listeners travel along, and that emitters lie along.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow PATH_ROW;
