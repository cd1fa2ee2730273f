// Convolution as an effect.
#pragma once

#include "daemon/dsp/effects/effect.h"

extern const EffectRow convolution_row;
