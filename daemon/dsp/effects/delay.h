// An echo with feedback. Its output is the echoes alone.
#pragma once

#include "daemon/dsp/effects/effect.h"

enum { DELAY_SECONDS_MAX = 10 };

extern const EffectRow delay_row;
