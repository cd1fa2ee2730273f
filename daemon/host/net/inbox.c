#include "daemon/host/net/inbox.h"

typedef struct {
    GList link;
    size_t size;
    char bytes[];
} Letter;

// It lasts while any of the inbox's queues holds it.
typedef struct {
    Peer peer; // first, so that a Peer finds the sender
    GQueue letters;
    size_t bytes;
    int arrivals; // how often it stands in that queue
    bool is_behind;
    int64_t spent;
} Sender;

static void free_sender(gpointer data)
{
    Sender *sender = data;
    while (sender->letters.length)
        g_free(g_queue_pop_head_link(&sender->letters));
    g_free(sender);
}

void inbox_init(Inbox *inbox)
{
    *inbox = (Inbox){g_hash_table_new_full(peer_hash_func, peer_equal_func, free_sender, NULL)};
}

void inbox_clear(Inbox *inbox)
{
    g_queue_clear(&inbox->arrivals);
    g_queue_clear(&inbox->behind);
    g_hash_table_unref(inbox->senders);
}

bool inbox_add(Inbox *inbox, const Peer *from, const void *bytes, size_t size)
{
    Sender *sender = g_hash_table_lookup(inbox->senders, from);
    size_t cost = sizeof(Letter) + size;
    if (from->type != PEER_TCP && (sender ? sender->bytes : 0) + inbox->bytes > INBOX_BYTES_MAX)
        return false;
    if (!sender) {
        sender = g_memdup2(&(Sender){*from}, sizeof(Sender));
        g_hash_table_add(inbox->senders, sender);
    }
    Letter *letter = g_malloc(cost);
    *letter = (Letter){.size = size};
    memcpy(letter->bytes, bytes, size);
    g_queue_push_tail_link(&sender->letters, &letter->link);
    sender->bytes += cost;
    inbox->bytes += cost;
    if (!sender->is_behind) {
        sender->arrivals++;
        g_queue_push_tail(&inbox->arrivals, sender);
    }
    return true;
}

bool inbox_has_from(const Inbox *inbox, const Peer *sender)
{
    return g_hash_table_contains(inbox->senders, sender);
}

bool inbox_is_empty(const Inbox *inbox)
{
    return g_hash_table_size(inbox->senders) == 0;
}

// Returns the time at which it was done.
static int64_t handle_next(Inbox *inbox, Sender *sender, PacketHandler *handler, void *context)
{
    g_autofree Letter *letter = (Letter *)g_queue_pop_head_link(&sender->letters);
    sender->bytes -= sizeof(Letter) + letter->size;
    inbox->bytes -= sizeof(Letter) + letter->size;
    handler(context, &sender->peer, letter->bytes, letter->size);
    return g_get_monotonic_time();
}

static void file_or_forget(Inbox *inbox, Sender *sender)
{
    sender->is_behind = sender->letters.length && sender->spent >= INBOX_TURN_MICROSECONDS;
    if (sender->is_behind)
        g_queue_push_tail(&inbox->behind, sender);
    else if (!sender->arrivals)
        g_hash_table_remove(inbox->senders, sender);
}

void inbox_take_turn(Inbox *inbox, PacketHandler *handler, void *context)
{
    int64_t now = g_get_monotonic_time(), end = now + INBOX_TURN_MICROSECONDS;
    for (Sender *sender; now < end && (sender = g_queue_pop_head(&inbox->arrivals));) {
        sender->arrivals--;
        if (sender->is_behind)
            continue;
        int64_t began = now;
        if (sender->letters.length)
            now = handle_next(inbox, sender, handler, context);
        sender->spent += now - began;
        file_or_forget(inbox, sender);
    }
    end = now + INBOX_TURN_MICROSECONDS;
    for (Sender *sender; now < end && (sender = g_queue_pop_head(&inbox->behind));) {
        while (now < end && sender->letters.length)
            now = handle_next(inbox, sender, handler, context);
        file_or_forget(inbox, sender);
    }
}
