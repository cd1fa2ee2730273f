// A large scene reaches the engine over many periods, as each can take only so many starts. Stems
// must still play together, so those that go ahead wait, paused, for the last. Then the nearest
// begin on one frame, and the rest follow as if they had begun on it too.
#pragma once

#include "daemon/control/things/things.h"

// Commits the batch if it is full, and adds the players that this leaves waiting to `waiting`.
void starts_send_ahead(Tree *tree, GPtrArray *waiting);
// Does nothing if none is waiting.
void starts_go(Tree *tree, GPtrArray *waiting);
