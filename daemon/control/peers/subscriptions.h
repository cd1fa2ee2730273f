// Who wants to hear of what. A subscription runs out unless renewed, so one whose client has gone
// costs nothing for long.
#pragma once

#include "daemon/control/peers/replies.h"

typedef struct {
    Peer peer;
    char *pattern;
    double expiry;            // in the timeline's seconds
    GHashTable *last_replies; // if the pattern is of values, which may change with no message
} Subscription;

GPtrArray *subscriptions_new(void);

// These two are for the peer whose message is being dispatched.
bool subscriptions_check(const Replies *replies, const char *pattern, GError **error);
// Makes or renews one. NULL if there is no room.
Subscription *subscribe(Replies *replies, const char *pattern, double seconds);
void subscriptions_drop_lapsed(Replies *replies);

// Sends a message, once each, to the subscribers whose patterns cover its address.
void publish(Replies *replies, Frame when, const Message *message);
// Those who subscribe only to `alias`, which may be NULL, get it at that address.
void publish_with_alias(Replies *replies, Frame when, const Message *message, const char *alias);
// Counts a refusal, and tells its sender, the subscribers and the log.
void publish_refusal(Replies *replies, const Peer *from, const char *address, const char *text);

// Whether a reply differs from the last of its address in the table, which then holds it.
bool note_if_news(GHashTable *last_replies, const Message *reply);
