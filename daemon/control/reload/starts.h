// A large scene reaches the engine over many periods, as each can take only so many starts. Stems
// must still begin together, so those that go ahead wait, paused, for the last.
#pragma once

#include "daemon/control/things/things.h"

// Commits the batch if it is full, and adds the players that this leaves waiting to `waiting`.
void starts_send_ahead(Tree *tree, GPtrArray *waiting);
// They begin with the present batch.
void starts_release(const GPtrArray *waiting);
