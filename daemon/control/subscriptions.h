// Who wants to hear of what. A subscription runs out unless renewed, so one whose client has gone
// costs nothing for long.
#pragma once

#include "daemon/control/schedule.h"

typedef struct {
    GPtrArray *all;
    Timer poll;
} Subscriptions;

enum { SUBSCRIPTIONS_MAX = 1024 };

void subscriptions_init(Subscriptions *subscriptions);
void subscriptions_clear(Subscriptions *subscriptions);

void subscriptions_inherit(Control *control, Control *old);

// Both are for the peer of the batch.
bool subscriptions_check(Control *control, const Setting *verb, GError **error);
void subscribe(Control *control, const Setting *verb);

// Sends a message, once each, to the subscribers whose patterns cover its address.
void publish(Control *control, Frame when, const Message *message);
// The same, and to one more peer.
void publish_and_send(Control *control, Frame when, const Message *message, const Peer *also);

// Whether it differs from the last of its address in a subscription's table, which then holds it.
bool note_if_news(GHashTable *last_replies, const Message *reply);
