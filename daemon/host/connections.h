// Where the outputs go.
#pragma once

#include <jack/jack.h>

#include "daemon/model/scene.h"

// Connects each output as the scene says, and logs those that cannot be.
void connections_make(jack_client_t *client, jack_port_t *const *outputs, const Scene *scene);
