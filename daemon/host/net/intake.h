// What UDP and TCP share: whom they let in, and where packets go.
#pragma once

#include "daemon/base/log.h"
#include "daemon/host/net/allow.h"
#include "daemon/host/net/inbox.h"

typedef struct {
    AllowList *allowed;
    uint64_t dropped; // see network_dropped()
    Inbox inbox;
} Intake;

// A stranger gets no answer, so that a forged sender cannot aim replies at anyone.
static inline bool intake_admits(Intake *intake, const Address *sender)
{
    if (allow_admits(intake->allowed, sender))
        return true;
    char text[ADDRESS_TEXT_SIZE];
    log_limited(LOG_STRANGER, "ignoring %s; to let it send, add it to allow in [server]",
                address_to_text(sender, text));
    return false;
}
