#include "clients/ctl/top/monitor.h"

#include <poll.h>
#include <string.h>

#include "clients/ctl/query.h"

enum {
    NOTICES_MAX = 100,
    LEASE_SECONDS = 60,
    WAIT_MS = 100,
    // Microseconds. A scene with thousands of tags is asked less often.
    ROUND_PAUSE = 100000,
    PAUSE_PER_REPLY = 200,
    RETRY_PAUSE = 250000,
    SILENCE_MAX = 2000000,
};

static const char *const QUERIES[] = {
    "/status/*",
    "/status/loudest",
    "/bus/*/{level,db,mute,pause,effects}",
    "/effect/*/{type,mix,reduction}",
    "/output/*/{loudness,true_peak,reduction}",
    "/ambience/*/{level,weight}",
    "/reverb/*/{level,weight}",
    "/tag/*/{state,gain}",
};

static Round round_new(void)
{
    return (Round){snapshot_new(), g_ptr_array_new_with_free_func(g_free)};
}

static void round_replace(Round *round, Round other)
{
    g_clear_pointer(&round->things, snapshot_free);
    g_clear_pointer(&round->loudest, g_ptr_array_unref);
    *round = other;
}

static void free_notice(gpointer notice)
{
    g_free(((Notice *)notice)->text);
    g_free(notice);
}

static void add_notice(Monitor *monitor, const char *text)
{
    Notice *notice = g_queue_peek_head(&monitor->notices);
    if (!notice || strcmp(notice->text, text) != 0) {
        notice = g_new0(Notice, 1);
        notice->text = g_strdup(text);
        g_queue_push_head(&monitor->notices, notice);
    }
    notice->repeats++;
    struct tm now;
    strftime(notice->time, sizeof notice->time, "%T", localtime_r(&(time_t){time(NULL)}, &now));
    if (monitor->notices.length > NOTICES_MAX)
        free_notice(g_queue_pop_tail(&monitor->notices));
}

static double boot_id(const Round *round)
{
    return entry_number(snapshot_find(round->things, KIND_STATUS, ""), KEY_STATUS_BOOT_ID);
}

static void set_link(Monitor *monitor, Link link)
{
    monitor->has_news |= monitor->link != link;
    monitor->link = link;
}

static void begin_round(Monitor *monitor)
{
    Connection *connection = monitor->connection;
    connection_queue(
        connection, TIMETAG_NOW,
        &MESSAGE("/server/subscribe", TEXT_ATOM("/error"), INTEGER_ATOM(LEASE_SECONDS)), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(QUERIES); i++) {
        g_autofree Message *query = query_new(monitor->target, QUERIES[i]);
        connection_queue(connection, TIMETAG_NOW, query, NULL);
    }
    connection_queue(connection, TIMETAG_NOW, &MESSAGE("/server/sync", TEXT_ATOM("top")), NULL);
    round_replace(&monitor->coming, round_new());
    monitor->asked_at = g_get_monotonic_time();
    monitor->replies = 0;
}

static void end_round(Monitor *monitor)
{
    if (boot_id(&monitor->shown) && boot_id(&monitor->shown) != boot_id(&monitor->coming))
        add_notice(monitor, "the server has restarted");
    round_replace(&monitor->shown, monitor->coming);
    monitor->coming = (Round){0};
    monitor->next_round =
        g_get_monotonic_time() + MAX(ROUND_PAUSE, monitor->replies * PAUSE_PER_REPLY);
    monitor->asked_at = 0;
    monitor->link = LINK_UP;
    monitor->has_news = true;
}

static void take_reply(void *context, const Message *wrapped)
{
    Monitor *monitor = context;
    const Message unwrapped = query_unwrap(wrapped), *reply = &unwrapped;
    if (reply_is_refusal(reply)) {
        g_autofree char *text =
            g_strdup_printf("%s: %s", reply_text(reply, 0), reply_text(reply, 1));
        return add_notice(monitor, text);
    }
    if (!monitor->asked_at)
        return;
    monitor->replies++;
    if (reply_sync_token(reply))
        end_round(monitor);
    else if (!strcmp(reply->address, "/status/loudest"))
        g_ptr_array_add(monitor->coming.loudest, message_copy(reply));
    else
        snapshot_take(monitor->coming.things, reply);
}

static void lose_connection(Monitor *monitor)
{
    g_clear_pointer(&monitor->connection, connection_close);
    monitor->asked_at = 0;
    monitor->next_round = g_get_monotonic_time() + RETRY_PAUSE;
    set_link(monitor, LINK_LOST);
}

static void receive(Monitor *monitor)
{
    if (monitor->connection && !connection_poll(monitor->connection, 0, take_reply, monitor, NULL))
        lose_connection(monitor);
}

static void ask(Monitor *monitor)
{
    if (!monitor->connection)
        monitor->connection = connection_open(monitor->target, NULL);
    if (!monitor->connection)
        return lose_connection(monitor);
    begin_round(monitor);
    receive(monitor); // which also writes
}

void monitor_step(Monitor *monitor, int fd)
{
    int64_t now = g_get_monotonic_time();
    if (!monitor->asked_at && now >= monitor->next_round)
        ask(monitor);
    else if (monitor->asked_at && now - monitor->asked_at > SILENCE_MAX)
        set_link(monitor, LINK_SILENT);
    struct pollfd entries[] = {
        {.fd = fd, .events = POLLIN},
        {.fd = monitor->connection ? connection_fd(monitor->connection) : -1, .events = POLLIN},
    };
    int64_t left_ms = monitor->asked_at ? WAIT_MS : (monitor->next_round - now) / 1000 + 1;
    poll(entries, G_N_ELEMENTS(entries), (int)CLAMP(left_ms, 0, WAIT_MS));
    receive(monitor);
}

bool monitor_open(Monitor *monitor, const Target *target, GError **error)
{
    Connection *connection = connection_open(target, error);
    if (connection)
        *monitor = (Monitor){target, connection, .shown = round_new(), .has_news = true};
    return connection;
}

void monitor_close(Monitor *monitor)
{
    g_clear_pointer(&monitor->connection, connection_close);
    round_replace(&monitor->shown, (Round){0});
    round_replace(&monitor->coming, (Round){0});
    g_queue_clear_full(&monitor->notices, free_notice);
}
