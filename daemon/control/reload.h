// A reload's course: read the scene, load its meshes and sounds, and only then change anything.
// A scene with a fault is refused whole. With threads, messages go on meanwhile; only syncs wait.
#pragma once

#include "daemon/control/things.h"

// For the peer of the batch.
void reload_ask(Control *control);

void reload_service(Control *control);
void reload_clear(Control *control);
