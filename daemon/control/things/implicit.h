// Tags and parameters come into being by being mentioned. So that months of fresh names cannot
// fill their tables, those that nothing refers to are forgotten when room runs out, oldest first.
#pragma once

#include "daemon/control/things/things.h"

// Finds a tag or a parameter, or makes it. NULL if there is no room.
void *implicit_mention(Tree *tree, Kind kind, const char *name);
// The engine's slot for a parameter, or NO_SLOT.
int32_t implicit_param_slot(Tree *tree, const char *name);
bool implicit_make_room(Tree *tree, Kind kind, int count, GError **error);
