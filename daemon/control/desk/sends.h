// A player's or a bus's sends.
#pragma once

#include "daemon/control/things/things.h"
#include "daemon/model/traits.h"

// Those that are above 0 or still gliding there. Returns how many.
int sends_list(const Thing *thing, Send sends[SENDS_EACH_MAX]);

// Refuses a send that would be one too many.
bool sends_check_room(const Thing *thing, const Setting *send, GError **error);
bool sends_check_spawn(const GPtrArray *overrides, GError **error);
