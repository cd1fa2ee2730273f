// play: a score, live.
//
// Each line goes in a bundle of its own, since a bundle is refused whole. A refusal names only an
// address, so marks are sent between the lines: /server/sync messages, timed as the line before,
// whose echoes tell which lines are done with.

#include <math.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "protocol/schema/doubts.h"
#include "protocol/schema/request.h"
#include "protocol/text/score_parts.h"

#define MARK_PREFIX "earfieldctl-mark-"
enum { LEAD_MICROSECONDS = 200000, LINES_PER_TURN = 256, LINES_IN_FLIGHT_MAX = 16384 };

typedef struct {
    ScoreParts parts;
    Connection *connection;
    int64_t start;        // of the score, by the wall clock, which timetags follow
    guint sent, done;     // counts of the part's lines
    GHashTable *unmarked; // the addresses sent since the last mark
    Message *in_flight[LINES_IN_FLIGHT_MAX]; // a ring; NULL for a line that was never sent
    bool has_refusals;
} Player;

static ScoreLine *line_at(const Player *player, guint index)
{
    return &g_array_index(player->parts.score.lines, ScoreLine, index);
}

static int64_t time_of(const Player *player, guint index)
{
    return player->start + llround(line_at(player, index)->seconds * 1e6);
}

static Message **slot_of(Player *player, guint index)
{
    return &player->in_flight[index % LINES_IN_FLIGHT_MAX];
}

static void retire_lines(Player *player, guint count)
{
    for (; player->done < MIN(count, player->sent); player->done++)
        g_clear_pointer(slot_of(player, player->done), g_free);
}

static bool quotes_argument(const char *text, const Message *message)
{
    for (int i = 0; i < message->count; i++) {
        g_autofree char *quoted = g_strdup_printf("\"%s\"", message->atoms[i].text);
        const char *found = strstr(text, quoted);
        if (found && found == strchr(text, '"')) // a later one is a suggestion
            return true;
    }
    return false;
}

// The earliest line in flight with that address. But a mark that waits for a sound to load can be
// overtaken, so one whose argument the text quotes is better. Returns `sent` if there is none.
static guint find_refused(Player *player, const char *address, const char *text)
{
    guint earliest = player->sent;
    for (guint i = player->done; i < player->sent; i++) {
        const Message *message = *slot_of(player, i);
        if (!message || strcmp(message->address, address) != 0)
            continue;
        if (!strchr(text, '"') || quotes_argument(text, message))
            return i;
        earliest = MIN(earliest, i);
    }
    return earliest;
}

static void report(Player *player, guint index, const char *text)
{
    player->has_refusals = true;
    print_line(stderr, "%s:%d: %s", player->parts.path, line_at(player, index)->number, text);
}

static void report_refusal(Player *player, const char *address, const char *text)
{
    guint index = find_refused(player, address, text);
    if (index < player->sent) {
        report(player, index, text);
        g_clear_pointer(slot_of(player, index), g_free);
    } else { // as when a cue's message is refused
        player->has_refusals = true;
        print_line(stderr, "%s: %s: %s", player->parts.path, address, text);
    }
}

static void handle_reply(void *context, const Message *reply)
{
    Player *player = context;
    const char *token = reply_sync_token(reply);
    if (token && g_str_has_prefix(token, MARK_PREFIX))
        retire_lines(player, g_ascii_strtoull(token + strlen(MARK_PREFIX), NULL, 10));
    else if (reply_is_refusal(reply))
        report_refusal(player, reply->atoms[0].text, reply->atoms[1].text);
    else
        print_score_line(fmax((double)(g_get_real_time() - player->start) / 1e6, 0), reply);
}

static void send_mark(Player *player)
{
    char token[40];
    g_snprintf(token, sizeof token, MARK_PREFIX "%u", player->sent);
    connection_queue(player->connection, timetag_from_unix(time_of(player, player->sent - 1)),
                     &MESSAGE("/server/sync", TEXT_ATOM(token)), NULL);
    g_hash_table_remove_all(player->unmarked);
}

// What can be refused here is, where its line is known for certain. Other addresses may feed
// parameters.
static bool check_message(const Message *message, GError **error)
{
    Kind kind;
    if (*message->address == '/' &&
        (!address_is_ours(message->address) || address_yields(message->address, &kind)))
        return true;
    Request request;
    bool is_valid = request_parse(&request, message, FROM_MESSAGE, error);
    request_clear(&request);
    return is_valid;
}

static bool send_line(Player *player, GError **error)
{
    Message message;
    if (!score_parse(&player->parts.score, line_at(player, player->sent), &message, error) ||
        !check_message(&message, error))
        return false;
    const char *advice = doubt_message(&message);
    if (advice)
        print_line(stderr, "%s:%d: warning: %s", player->parts.path,
                   line_at(player, player->sent)->number, advice);
    if (g_hash_table_contains(player->unmarked, message.address))
        send_mark(player);
    g_hash_table_add(player->unmarked, (char *)message.address);
    if (!connection_queue(player->connection, timetag_from_unix(time_of(player, player->sent)),
                          &message, error))
        return false;
    *slot_of(player, player->sent) = message_copy(&message);
    return true;
}

static bool is_window_full(const Player *player)
{
    return player->sent - player->done == LINES_IN_FLIGHT_MAX;
}

static bool is_next_due(const Player *player)
{
    return player->sent < player->parts.score.lines->len && !is_window_full(player) &&
           time_of(player, player->sent) - LEAD_MICROSECONDS <= g_get_real_time();
}

static void send_due_lines(Player *player)
{
    guint first = player->sent;
    for (; player->sent - first < LINES_PER_TURN && is_next_due(player); player->sent++) {
        g_autoptr(GError) error = NULL;
        if (!send_line(player, &error))
            report(player, player->sent, error->message);
    }
    if (player->sent > first)
        send_mark(player);
}

static bool listen_until(Player *player, int64_t time, GError **error)
{
    int64_t left = CLAMP(time - g_get_real_time(), 0, G_TIME_SPAN_SECOND);
    fflush(stdout);
    return connection_poll(player->connection, (int)((left + 999) / 1000), handle_reply, player,
                           error);
}

// Waits until the first `count` lines have applied. If their mark is overdue, a plain sync tells a
// server that is slow from one that is gone.
static bool settle(Player *player, guint count, GError **error)
{
    int64_t overdue = MAX(time_of(player, count - 1), g_get_real_time()) + LEAD_MICROSECONDS;
    while (player->done < count && g_get_real_time() < overdue)
        if (!listen_until(player, overdue, error))
            return false;
    if (player->done < count && !connection_sync(player->connection, handle_reply, player, error))
        return false;
    retire_lines(player, count);
    return true;
}

static bool perform_part(Player *player, GError **error)
{
    guint count = player->parts.score.lines->len;
    player->sent = player->done = 0;
    while (player->sent < count) {
        if (!(is_window_full(player)
                  ? settle(player, player->done + LINES_PER_TURN, error)
                  : listen_until(player, time_of(player, player->sent) - LEAD_MICROSECONDS, error)))
            return false;
        send_due_lines(player);
    }
    if (count && !settle(player, count, error))
        return false;
    // A server may answer a mark as it takes it in, ahead of its time.
    while (count && g_get_real_time() < time_of(player, count - 1))
        if (!listen_until(player, time_of(player, count - 1), error))
            return false;
    return connection_sync(player->connection, handle_reply, player, error);
}

static bool perform(Player *player, GError **error)
{
    player->start = g_get_real_time() + LEAD_MICROSECONDS;
    while (perform_part(player, error) && score_parts_next(&player->parts, error))
        continue;
    return !*error;
}

bool command_play(const Target *target, char **arguments, GError **error)
{
    g_autofree Player *player = g_new0(Player, 1);
    g_autoptr(Connection) connection = player->connection =
        score_parts_open(&player->parts, arguments[0], (int64_t)SCORE_MEGABYTES_MAX << 20, error)
            ? connection_open(target, error)
            : NULL;
    g_autoptr(GHashTable) unmarked = player->unmarked = g_hash_table_new(g_str_hash, g_str_equal);
    bool is_played =
        connection && connection_sync(connection, NULL, NULL, error) && perform(player, error);
    retire_lines(player, player->sent);
    score_parts_close(&player->parts);
    return is_played && !player->has_refusals;
}
