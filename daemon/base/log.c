#include "daemon/base/log.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "protocol/text/name.h"
#include "protocol/text/printable.h"

enum { RECENT_LINES = 32 };

// How many lines of a kind may come at once, and how long each then takes to earn.
static const struct {
    int burst, seconds;
} BUDGETS[LOG_KINDS] = {
    [LOG_NOTICE] = {200, 2},     [LOG_REFUSAL] = {100, 20},  [LOG_SOUND_FILE] = {1000, 20},
    [LOG_DISK] = {20, 60},       [LOG_JACK] = {20, 60},      [LOG_PORT] = {200, 60},
    [LOG_LOST_PACKET] = {3, 60}, [LOG_LOST_REPLY] = {3, 60}, [LOG_STRANGER] = {3, 60},
    [LOG_CONNECTION] = {10, 60},
};

// A line that was printed. Its repeats are held back for a minute, then two, and so up to an hour.
typedef struct {
    guint64 hash;
    gint64 printed_at, seen_at, quiet_for, repeats;
} Recent;

typedef struct {
    gint64 spent_until, left_out;
    Recent recent[RECENT_LINES];
} Account;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards what follows
static Account accounts[LOG_KINDS];
static LogSink *sink;
static void *sink_context;

G_GNUC_PRINTF(1, 0)
static char *format_line(const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    char *line = g_utf8_make_valid(text, -1);
    make_printable(line);
    return line;
}

#define FORMAT_LINE(line, format)                           \
    va_list arguments;                                      \
    va_start(arguments, format);                            \
    g_autofree char *line = format_line(format, arguments); \
    va_end(arguments)

void log_plain(const char *format, ...)
{
    FORMAT_LINE(line, format);
    fprintf(stderr, "%s\n", line);
}

void log_line(const char *format, ...)
{
    FORMAT_LINE(line, format);
    log_plain("earfield: %s", line);
}

// The record of this line, or else the one that has gone longest unseen.
static Recent *find_recent(Account *account, guint64 hash)
{
    Recent *oldest = account->recent;
    for (Recent *each = oldest; each < account->recent + RECENT_LINES; each++) {
        if (each->hash == hash)
            return each;
        oldest = each->seen_at < oldest->seen_at ? each : oldest;
    }
    return oldest;
}

static bool spend(LogKind kind, gint64 now)
{
    gint64 price = BUDGETS[kind].seconds * G_TIME_SPAN_SECOND;
    gint64 until = MAX(accounts[kind].spent_until, now) + price;
    if (until > now + BUDGETS[kind].burst * price)
        return false;
    accounts[kind].spent_until = until;
    return true;
}

static void print_with_counts(const char *line, gint64 repeats, gint64 left_out)
{
    g_autoptr(GString) text = g_string_new(line);
    if (repeats)
        g_string_append_printf(text, " (repeats: %" G_GINT64_FORMAT ")", repeats);
    if (left_out)
        g_string_append_printf(text, " (others left out: %" G_GINT64_FORMAT ")", left_out);
    if (sink)
        sink(sink_context, text->str);
    else
        log_line("%s", text->str);
}

static bool offer(LogKind kind, const char *line)
{
    gint64 now = g_get_monotonic_time();
    guint64 hash = name_hash(line);
    Account *account = &accounts[kind];
    Recent *recent = find_recent(account, hash);
    bool is_repeat = recent->hash == hash && kind != LOG_NOTICE;
    if (is_repeat && (now < recent->printed_at + recent->quiet_for || !spend(kind, now))) {
        recent->seen_at = now;
        recent->repeats++;
        return true;
    }
    if (!is_repeat && !spend(kind, now)) {
        account->left_out++;
        return false;
    }
    gint64 repeats = is_repeat ? recent->repeats : 0;
    print_with_counts(line, repeats, account->left_out + recent->repeats - repeats);
    account->left_out = 0;
    *recent = (Recent){hash, now, now,
                       repeats ? MIN(2 * recent->quiet_for, G_TIME_SPAN_HOUR) : G_TIME_SPAN_MINUTE};
    return true;
}

bool log_limited(LogKind kind, const char *format, ...)
{
    FORMAT_LINE(line, format);
    pthread_mutex_lock(&lock);
    bool is_said = offer(kind, line);
    pthread_mutex_unlock(&lock);
    return is_said;
}

void log_forget(LogKind kind)
{
    pthread_mutex_lock(&lock);
    memset(accounts[kind].recent, 0, sizeof accounts[kind].recent);
    pthread_mutex_unlock(&lock);
}

void log_set_sink(LogSink *new_sink, void *context)
{
    pthread_mutex_lock(&lock);
    memset(accounts, 0, sizeof accounts);
    sink = new_sink;
    sink_context = context;
    pthread_mutex_unlock(&lock);
}
