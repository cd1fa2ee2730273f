// A game may send half a million messages a second, and echoing them would double the server's
// work. So each second has a ration, after which nothing is asked for until the next.

#include "clients/ctl/web/feed.h"

#include <string.h>

#include "clients/ctl/web/json.h"

enum { RATION = 300, LEASE_SECONDS = 5, GATHER_MS = 100, BLOCK_SIZE = 1 << 16 };

typedef struct {
    Connection *connection;
    GString *unsent;
    json_t *gathered;
    int messages; // in this second
    int64_t next_second;
} Feed;

static void subscribe(const Feed *feed, int seconds)
{
    connection_queue(feed->connection, TIMETAG_NOW,
                     &MESSAGE("/server/subscribe", TEXT_ATOM("/*"), INTEGER_ATOM(seconds)), NULL);
}

// The page asks for refusals itself, so that it misses none.
static void gather(void *context, const Message *message)
{
    Feed *feed = context;
    if (++feed->messages <= RATION && !reply_is_refusal(message))
        json_array_append_new(feed->gathered, message_to_json(message));
    if (feed->messages == RATION)
        subscribe(feed, 0);
}

static void begin_second(Feed *feed, int64_t now)
{
    feed->next_second = now + G_TIME_SPAN_SECOND;
    feed->messages = 0;
    subscribe(feed, LEASE_SECONDS);
}

// An event goes out even if it is empty, as only writing shows that the page has gone.
static bool make_event(Feed *feed)
{
    int64_t now = g_get_monotonic_time(), end = now + GATHER_MS * G_TIME_SPAN_MILLISECOND;
    if (now >= feed->next_second)
        begin_second(feed, now);
    for (; now < end; now = g_get_monotonic_time())
        if (!connection_poll(feed->connection, (int)((end - now) / 1000) + 1, gather, feed, NULL))
            return false;
    json_auto_t *event =
        json_pack("{sOsb}", "messages", feed->gathered, "isSampled", feed->messages >= RATION);
    append_json(g_string_append(feed->unsent, "data: "), event);
    g_string_append(feed->unsent, "\n\n");
    json_array_clear(feed->gathered);
    return true;
}

static ssize_t read_feed(void *context, G_GNUC_UNUSED uint64_t position, char *out, size_t room)
{
    Feed *feed = context;
    if (feed->unsent->len == 0 && !make_event(feed))
        return MHD_CONTENT_READER_END_OF_STREAM;
    size_t size = MIN(room, feed->unsent->len);
    memcpy(out, feed->unsent->str, size);
    g_string_erase(feed->unsent, 0, (gssize)size);
    return (ssize_t)size;
}

static void free_feed(void *context)
{
    Feed *feed = context;
    connection_close(feed->connection);
    g_string_free(feed->unsent, TRUE);
    json_decref(feed->gathered);
    g_free(feed);
}

Outcome serve_feed(const Call *call)
{
    g_autoptr(GError) error = NULL;
    Connection *connection = connection_open(call->site->target, &error);
    if (!connection)
        return answer_unreachable(call, error);
    Feed *feed = g_new(Feed, 1);
    *feed = (Feed){connection, g_string_new(NULL), json_array()};
    return answer(call, MHD_HTTP_OK, "text/event-stream",
                  MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, read_feed, feed,
                                                    free_feed));
}
