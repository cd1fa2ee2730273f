// A compressor that follows peaks, with one gain for all channels.
#pragma once

#include "daemon/dsp/effects/effect.h"

SIMD_DECLARE(EffectRow, compressor_row);
