// Memory for the instances of an effect that needs more as its values rise, as a delay does.
#pragma once

#include "daemon/control/things/things.h"
#include "daemon/model/traits.h"

// Sees that each instance has enough for all that the `count` values glide through. A live server
// gets it in a job, one at a time for each effect. An instance keeps its value until then.
void reserves_follow(Thing *effect, const EffectTraits *traits, int count);
