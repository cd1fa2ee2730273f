#include "daemon/control/peers/subscriptions.h"

#include "daemon/control/peers/refusals.h"
#include "protocol/osc/pattern.h"
#include "protocol/text/name.h"
#include "protocol/text/score.h"

// Some are kept for TCP, as a UDP sender can have a new port for each message.
enum {
    FOR_ONE_CLIENT = 1024,
    KEPT_FOR_TCP = 256,
    SUBSCRIPTIONS_MAX = 2 * FOR_ONE_CLIENT + KEPT_FOR_TCP
};

static void free_subscription(gpointer data)
{
    Subscription *subscription = data;
    g_free(subscription->pattern);
    g_clear_pointer(&subscription->last_replies, g_hash_table_unref);
    g_free(subscription);
}

GPtrArray *subscriptions_new(void)
{
    return g_ptr_array_new_with_free_func(free_subscription);
}

static Subscription *find(const Replies *replies, const char *pattern)
{
    for (guint i = 0; i < replies->subscriptions->len; i++) {
        Subscription *subscription = replies->subscriptions->pdata[i];
        if (peer_is_same_client(&subscription->peer, &replies->timeline->cause.peer) &&
            name_equal(subscription->pattern, pattern))
            return subscription;
    }
    return NULL;
}

// A client may hold as many as it leaves for the others.
static bool has_room(const Replies *replies)
{
    const Peer *client = &replies->timeline->cause.peer;
    int own = 0, left = SUBSCRIPTIONS_MAX - (int)replies->subscriptions->len;
    for (guint i = 0; i < replies->subscriptions->len; i++)
        own +=
            peer_is_same_client(&((Subscription *)replies->subscriptions->pdata[i])->peer, client);
    return own < FOR_ONE_CLIENT && own < left - (client->type == PEER_TCP ? 0 : KEPT_FOR_TCP);
}

bool subscriptions_check(const Replies *replies, const char *pattern, GError **error)
{
    if (*pattern != '/')
        return refuse(error, "a pattern begins with '/', as /event/* does");
    if (!find(replies, pattern) && !has_room(replies))
        return refuse(error, "this client has its share of the %u subscriptions; end some",
                      replies->subscriptions->len);
    return pattern_check(pattern, error);
}

Subscription *subscribe(Replies *replies, const char *pattern, double seconds)
{
    Subscription *subscription = find(replies, pattern);
    if (!subscription && has_room(replies)) {
        subscription = g_new(Subscription, 1);
        *subscription = (Subscription){replies->timeline->cause.peer, g_strdup(pattern)};
        g_ptr_array_add(replies->subscriptions, subscription);
    }
    if (subscription)
        subscription->expiry = timeline_seconds(replies->timeline) + seconds;
    return subscription;
}

void subscriptions_drop_lapsed(Replies *replies)
{
    const Host *host = &replies->host;
    for (guint i = replies->subscriptions->len; i-- > 0;) {
        const Subscription *subscription = replies->subscriptions->pdata[i];
        if (timeline_seconds(replies->timeline) >= subscription->expiry ||
            (host->is_connected && !host->is_connected(host->context, &subscription->peer)))
            g_ptr_array_remove_index(replies->subscriptions, i);
    }
}

bool note_if_news(GHashTable *last_replies, const Message *reply)
{
    GString *text = g_string_new(NULL);
    score_append_message(text, reply);
    bool has_changed = g_strcmp0(text->str, g_hash_table_lookup(last_replies, reply->address));
    g_hash_table_insert(last_replies, g_strdup(reply->address), g_string_free(text, FALSE));
    return has_changed;
}

// Subscriptions that cover the address `sent`, which may be NULL, have had it already.
static void publish_and_send(Replies *replies, Frame when, const Message *message, const Peer *also,
                             const char *sent)
{
    double now = timeline_seconds(replies->timeline);
    Peer peers[SUBSCRIPTIONS_MAX + 1];
    int count = 0;
    if (also)
        peers[count++] = *also;
    for (guint i = 0; i < replies->subscriptions->len; i++) {
        const Subscription *subscription = replies->subscriptions->pdata[i];
        bool is_wanted = now < subscription->expiry &&
                         pattern_covers(subscription->pattern, message->address) &&
                         !(sent && pattern_covers(subscription->pattern, sent));
        // The next poll must not say the same again.
        if (is_wanted && subscription->last_replies)
            note_if_news(subscription->last_replies, message);
        for (int j = 0; j < count && is_wanted; j++)
            is_wanted = !peer_is_same_client(&peers[j], &subscription->peer);
        if (is_wanted)
            peers[count++] = subscription->peer;
    }
    if (count)
        replies_send(replies, peers, count, message, when);
}

void publish(Replies *replies, Frame when, const Message *message)
{
    if (replies->subscriptions->len)
        publish_and_send(replies, when, message, NULL, NULL);
}

void publish_with_alias(Replies *replies, Frame when, const Message *message, const char *alias)
{
    publish(replies, when, message);
    if (alias)
        publish_and_send(replies, when, &(Message){alias, message->count, message->atoms}, NULL,
                         message->address);
}

void publish_refusal(Replies *replies, const Peer *from, const char *address, const char *text)
{
    replies->refusals++;
    g_autofree char *shown = g_strndup(address, 2 * NAME_LENGTH_MAX);
    refusals_keep(&replies->latest_refusals, shown, text, replies->refusals,
                  timeline_seconds(replies->timeline));
    // Two servers must not answer each other's refusals for ever.
    bool is_answered =
        from->type != PEER_SERVER && (from->type != PEER_UDP || !name_equal(address, "/error"));
    publish_and_send(replies, replies->timeline->now,
                     &MESSAGE("/error", TEXT_ATOM(shown), TEXT_ATOM(text)),
                     is_answered ? from : NULL, NULL);
    replies->host.refused(replies->host.context, from, shown, text);
}
