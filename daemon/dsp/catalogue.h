// Which row each type of effect has.
#pragma once

#include "daemon/dsp/effects/effect.h"

// An instance, which begins faded out. This can be slow.
Effect *catalogue_make(const EffectPlan *plan, GError **error);
