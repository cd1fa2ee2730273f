// Sends outputs' audio to the clients that have sent /output/NAME/listen. docs/listening.md
// describes the replies.
#pragma once

#include "daemon/host/jack/playout.h"
#include "daemon/host/net/network.h"
#include "daemon/model/scene.h"

// It begins as zeros.
typedef struct {
    GArray *receivers;
} Broadcast;

// Begins or ends sending that output to that client.
bool broadcast_set(Broadcast *broadcast, const Peer *peer, const char *output, bool is_on,
                   GError **error);
// Sends what has been played since the last call. Call it often.
void broadcast_service(Broadcast *broadcast, Playout *playout, const Scene *scene,
                       Network *network);
void broadcast_clear(Broadcast *broadcast);
