#include "daemon/control/state.h"
#include "protocol/osc/pattern.h"
#include "protocol/text/score.h"

static const double DEFAULT_SECONDS = 60, POLL_SECONDS = 0.1;

typedef struct {
    Peer peer;
    Message query; // its address is the pattern
    Frame expiry;
    GHashTable *last_replies; // if the pattern is of values, which may change with no message
} Subscription;

static void free_subscription(gpointer data)
{
    Subscription *subscription = data;
    g_free((char *)subscription->query.address);
    g_clear_pointer(&subscription->last_replies, g_hash_table_unref);
    g_free(subscription);
}

void subscriptions_init(Subscriptions *subscriptions)
{
    subscriptions->all = g_ptr_array_new_with_free_func(free_subscription);
}

void subscriptions_clear(Subscriptions *subscriptions)
{
    g_ptr_array_unref(subscriptions->all);
}

// A score is one client, whichever of its lines speaks.
static bool is_same_client(const Peer *a, const Peer *b)
{
    return a->type == PEER_SCORE ? b->type == PEER_SCORE : peer_equal(a, b);
}

static Subscription *find(const Control *control, const char *pattern)
{
    const GPtrArray *all = control->subscriptions.all;
    for (guint i = 0; i < all->len; i++) {
        Subscription *subscription = all->pdata[i];
        if (is_same_client(&subscription->peer, &control->draft.cause.peer) &&
            name_equal(subscription->query.address, pattern))
            return subscription;
    }
    return NULL;
}

bool subscriptions_check(Control *control, const Setting *verb, GError **error)
{
    const char *pattern = verb->words[0];
    if (*pattern != '/')
        return refuse(error, "a pattern begins with '/', as /event/* does");
    if (control->subscriptions.all->len >= SUBSCRIPTIONS_MAX && !find(control, pattern))
        return refuse(error, "there are already %d subscriptions", SUBSCRIPTIONS_MAX);
    return pattern_check(pattern, error);
}

static bool is_of_values(const Message *query)
{
    Request request;
    bool is_polled = request_parse(&request, query, FROM_MESSAGE, NULL) && !request.setting &&
                     (!request.key_pattern || request.kind == KIND_STATUS);
    request_clear(&request);
    return is_polled;
}

bool note_if_news(GHashTable *last_replies, const Message *reply)
{
    GString *text = g_string_new(NULL);
    score_append_message(text, reply);
    bool has_changed = g_strcmp0(text->str, g_hash_table_lookup(last_replies, reply->address));
    g_hash_table_insert(last_replies, g_strdup(reply->address), g_string_free(text, FALSE));
    return has_changed;
}

static void poll_values(Control *control, Subscription *subscription)
{
    // Things come and go, and what is known of the gone must not pile up.
    guint things = KEY_COUNT;
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        things += control->things[kind].by_slot->len;
    if (g_hash_table_size(subscription->last_replies) > 2 * things)
        g_hash_table_remove_all(subscription->last_replies);
    Request request;
    control->draft.cause.peer = subscription->peer;
    if (request_parse(&request, &subscription->query, FROM_MESSAGE, NULL))
        query_answer(control, &request, subscription->last_replies);
    request_clear(&request);
}

static bool has_lapsed(const Control *control, const Subscription *subscription)
{
    const Host *host = &control->host;
    return control->now >= subscription->expiry ||
           (host->is_connected && !host->is_connected(host->context, &subscription->peer));
}

static void poll_all(Control *control, void *owner)
{
    Subscriptions *subscriptions = owner;
    for (guint i = subscriptions->all->len; i-- > 0;) {
        Subscription *subscription = subscriptions->all->pdata[i];
        if (has_lapsed(control, subscription))
            g_ptr_array_remove_index(subscriptions->all, i);
        else if (subscription->last_replies)
            poll_values(control, subscription);
    }
    if (subscriptions->all->len)
        timer_set(control, &subscriptions->poll,
                  control->now + control_frames(control, POLL_SECONDS), poll_all, subscriptions);
}

void subscribe(Control *control, const Setting *verb)
{
    Subscriptions *subscriptions = &control->subscriptions;
    Subscription *subscription = find(control, verb->words[0]);
    if (!subscription && subscriptions->all->len >= SUBSCRIPTIONS_MAX)
        return;
    if (!subscription) {
        subscription = g_new0(Subscription, 1);
        subscription->peer = control->draft.cause.peer;
        subscription->query.address = g_strdup(verb->words[0]);
        if (is_of_values(&subscription->query))
            subscription->last_replies =
                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_ptr_array_add(subscriptions->all, subscription);
    }
    double seconds = verb->seconds >= 0 ? verb->seconds : DEFAULT_SECONDS;
    subscription->expiry = control->now + control_frames(control, seconds);
    if (!subscriptions->poll.place)
        timer_set(control, &subscriptions->poll, control->now, poll_all, subscriptions);
}

void publish_and_send(Control *control, Frame when, const Message *message, const Peer *also)
{
    const GPtrArray *all = control->subscriptions.all;
    Peer peers[SUBSCRIPTIONS_MAX + 1];
    int count = 0;
    if (also)
        peers[count++] = *also;
    for (guint i = 0; i < all->len; i++) {
        const Subscription *subscription = all->pdata[i];
        bool is_wanted = control->now < subscription->expiry &&
                         pattern_covers(subscription->query.address, message->address);
        // So that the next poll does not say the same again.
        if (is_wanted && subscription->last_replies)
            note_if_news(subscription->last_replies, message);
        for (int j = 0; j < count && is_wanted; j++)
            is_wanted = !is_same_client(&peers[j], &subscription->peer);
        if (is_wanted)
            peers[count++] = subscription->peer;
    }
    if (count)
        control_send(control, peers, count, message, when);
}

void publish(Control *control, Frame when, const Message *message)
{
    if (control->subscriptions.all->len)
        publish_and_send(control, when, message, NULL);
}

void subscriptions_inherit(Control *control, Control *old)
{
    Subscriptions *subscriptions = &control->subscriptions;
    while (old->subscriptions.all->len) {
        Subscription *subscription = g_ptr_array_steal_index(old->subscriptions.all, 0);
        double left = (double)(subscription->expiry - old->now) / old->rate;
        subscription->expiry = control->now + control_frames(control, left);
        g_ptr_array_add(subscriptions->all, subscription);
    }
    timer_set(control, &subscriptions->poll, control->now, poll_all, subscriptions);
}
