// Distortion: a gain into tanh, at eight times the sample rate so that its aliases stay low.
#pragma once

#include "daemon/dsp/effects/effect.h"

SIMD_DECLARE(EffectRow, drive_row);
