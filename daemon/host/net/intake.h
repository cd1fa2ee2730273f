// What UDP and TCP share: whom they let in, and where packets and troubles go.
#pragma once

#include "daemon/host/net/allow.h"
#include "daemon/host/net/network.h"
#include "daemon/host/net/trouble.h"

typedef struct {
    AllowList *allowed;
    Troubles troubles;
    PacketHandler *handler;
    void *context;
} Intake;

// A stranger gets no answer, so that a forged sender cannot aim replies at anyone.
static inline bool intake_admits(Intake *intake, const Address *sender)
{
    if (allow_admits(intake->allowed, sender))
        return true;
    char text[ADDRESS_TEXT_SIZE];
    troubles_warn(&intake->troubles, TROUBLE_STRANGER,
                  "ignoring %s; to let it send, add it to allow in [server]",
                  address_to_text(sender, text));
    return false;
}
