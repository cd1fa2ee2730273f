// The way back from a thing to those that depend on it, so that changing one of thousands of paths
// does not search every emitter. A *user* names a path, holds a sound, or has its own value of a
// parameter.
#pragma once

#include "daemon/control/things/things.h"

// To be called for each setting that a thing gains. One that it loses needs no word.
void users_note(const Thing *user, const Setting *setting);

// In the order of their kinds and slots, for g_ptr_array_unref().
GPtrArray *users_of(const Thing *used);
