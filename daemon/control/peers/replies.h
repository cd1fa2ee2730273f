// Everything that leaves the control thread for a client or the log.
#pragma once

#include "daemon/control/peers/host.h"
#include "daemon/control/time/timeline.h"

typedef struct {
    Host host;
    const Timeline *timeline;
    GQueue held;              // replies about a frame that the engine has yet to reach
    GPtrArray *subscriptions; // see subscriptions.h
    int64_t refusals;
    GQueue latest_refusals; // see refusals.h
} Replies;

// It leaves once the engine has reached `when`, so that no client learns of the future.
void replies_send(Replies *replies, const Peer *to, int count, const Message *message, Frame when);
// Sends those held replies that are about frames up to `until`.
void replies_release(Replies *replies, Frame until);

HostStatus replies_host_status(const Replies *replies);

void replies_log(Replies *replies, bool is_fault, const char *format, ...) G_GNUC_PRINTF(3, 4);
