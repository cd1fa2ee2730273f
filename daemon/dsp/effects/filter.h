// The six filters of Bristow-Johnson's cookbook.
#pragma once

#include "daemon/dsp/effects/effect.h"

SIMD_DECLARE(EffectRow, filter_row);
