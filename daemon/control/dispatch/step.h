// One message of a bundle, between its admission and its performance.
#pragma once

#include "daemon/control/things/things.h"

// Where a message came from, if not straight from a peer.
typedef struct {
    Setting *source; // holds the message, if that came from a cue or an /at
    Message *own;    // or this does, if it was made for a foreign address
    Thing *cue;      // that it is a line of, or NULL
} Origin;

typedef struct {
    Request request;
    Origin origin;
    Thing *player; // that it names, if that exists already; it is not forgotten meanwhile
} Step;
