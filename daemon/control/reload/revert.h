// /server/revert: what messages have set goes back to the scene's value, a key at a time.
#pragma once

#include "daemon/control/things/things.h"

// Both take the address of a key, which may have wildcards as a query's may.
bool revert_check(const Tree *tree, const char *address, GError **error);
void revert(Tree *tree, const char *address);
