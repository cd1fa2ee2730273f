// A live server from its start to its end.
//
// A restart is the scene that the state was saved under, then the state, then an ordinary reload.
// So an edit made meanwhile applies as any other does, and one with a fault is refused.
#pragma once

#include "daemon/host/live/server.h"

// Takes the scene, which is NULL if the file at `path` has a fault. False with no error if there is
// then nothing to play.
bool server_start(Server *server, const char *path, Scene *scene, GError **error);
// One round of the loop. False if the server cannot go on.
bool server_take_turn(Server *server, bool wants_reload, GError **error);
// Fades out, and saves the state.
void server_stop(Server *server);
// Call this however the rest went. If JACK is frozen, it ends the process with `status`.
void server_close(Server *server, int status);
