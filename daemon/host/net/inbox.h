// Packets that have been read and not yet handled, and whose turn it is.
//
// They are handled in the order of their arrival, until one sender has had a millisecond while
// more of its packets wait. That sender is then *behind*: its packets keep their own order, and
// share a millisecond of each turn with the others that are behind.
#pragma once

#include <glib.h>

#include "daemon/model/peer.h"

enum { INBOX_BYTES_MAX = 32 << 20, INBOX_TURN_MICROSECONDS = 1000 };

// The peer and the bytes last until the handler returns.
typedef void PacketHandler(void *context, const Peer *from, const void *bytes, size_t size);

typedef struct {
    GHashTable *senders;
    GQueue arrivals; // a sender for each packet
    GQueue behind;
    size_t bytes;
} Inbox;

void inbox_init(Inbox *inbox);
void inbox_clear(Inbox *inbox);

// A sender may hold as much as is left for the others. False if it does already; TCP, which is not
// read while its packets wait, always has room.
bool inbox_add(Inbox *inbox, const Peer *from, const void *bytes, size_t size);

bool inbox_has_from(const Inbox *inbox, const Peer *sender);
bool inbox_is_empty(const Inbox *inbox);

// Handles packets for about two milliseconds at most.
void inbox_take_turn(Inbox *inbox, PacketHandler *handler, void *context);
