// An LV2 plug-in as an effect. It is copied as often as the channels need: a mono one for each
// channel, a stereo one for each pair.
#pragma once

#include "daemon/dsp/effects/effect.h"

// The most that is made up for.
enum { LATENCY_SECONDS_MAX = 1 };

extern const EffectRow lv2_row;
