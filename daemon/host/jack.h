// The JACK client: its ports, their connections, and the callback that is the audio thread.
#pragma once

#include "daemon/control/control.h"

typedef struct Jack Jack;

// `server` is NULL for the default one.
Jack *jack_open(const char *client_name, const char *server, GError **error);
void jack_close(Jack *jack);

int jack_rate(const Jack *jack);

// Registers the scene's ports, and has the engine render from now until jack_close().
bool jack_play(Jack *jack, Engine *engine, const Scene *scene, GError **error);

// Whether the server has gone.
bool jack_is_lost(const Jack *jack);
void jack_status(Jack *jack, HostStatus *status);

// The engine's frame that sounds so many seconds from now.
Frame jack_frame_after(Jack *jack, double seconds);
