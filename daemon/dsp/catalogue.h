// Which row each type of effect has.
#pragma once

#include "daemon/dsp/effects/effect.h"

// For what it says of the type. An instance may have a faster one.
const EffectRow *catalogue_row(EffectType type);

// An instance, which begins faded out. This can be slow.
Effect *catalogue_make(const EffectPlan *plan, GError **error);
