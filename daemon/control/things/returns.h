// Freeing what the engine hands back, without holding up the control thread.
#pragma once

#include "daemon/control/things/things.h"

void returns_free(Tree *tree, LoanType type, void *loan);
