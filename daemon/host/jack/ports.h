// Which of JACK's ports a scene means.
#pragma once

#include <jack/jack.h>

#include "daemon/model/scene.h"

bool ports_are_declined(const char *connect);

// The names that `connect` or `inputs` stands for, in order. NULL stands for the sound card's.
// `direction` is JackPortIsInput for playback ports, and JackPortIsOutput for capture ports.
GPtrArray *ports_list(jack_client_t *client, int direction, const char *connect);

// The name by which JACK lists that port's connections, or the same name if there is no such port
// yet. For g_free().
char *ports_resolve(jack_client_t *client, int direction, const char *name);

// The output's `connect`. Only main has the sound card by default.
const char *ports_wanted(const OutputPlan *plan);

// Where each of the output's channels goes, unless its speaker has a `port`. An entry is NULL for a
// channel that has no port to go to, and the array may be of any length.
GPtrArray *ports_assign(jack_client_t *client, const OutputPlan *plan);
