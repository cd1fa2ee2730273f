// Whether the scene is heard as written.
#pragma once

#include "daemon/control/things/things.h"

// HEALTH_OK, or the faults with HEALTH_SEPARATOR between them. For g_free().
char *health_text(Tree *tree);
