// The host's part in an edit: who may send, where the sockets are, the ports' connections, and the
// fade round a change of engine.
#pragma once

#include "daemon/host/live/server.h"

// For the Host.
bool edits_begin(void *context, const Scene *scene, bool brings_engine, GError **error);
void edits_end(void *context, const Scene *replaced);

// Moves the sockets when that is due, and follows JACK's rate. False if the server cannot go on.
bool edits_service(Server *server, GError **error);
