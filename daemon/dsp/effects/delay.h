// An echo with feedback. Its output is the echoes alone.
#pragma once

#include "daemon/dsp/effects/effect.h"

extern const EffectRow delay_row;
