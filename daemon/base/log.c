#include "daemon/base/log.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/base/log_writer.h"
#include "protocol/text/printable.h"

enum { RECENT_LINES = 32 };

static const char PREFIX[] = "earfield: ";

// How many lines of a kind may come at once, and how long each then takes to earn.
static const struct {
    const char *name;
    int burst, seconds;
} BUDGETS[LOG_KINDS] = {
    [LOG_NOTICE] = {"what the server did", 200, 2},
    [LOG_REFUSAL] = {"refused messages", 100, 20},
    [LOG_SOUND_FILE] = {"sound files", 1000, 20},
    [LOG_DISK] = {"the disk", 20, 60},
    [LOG_JACK] = {"JACK", 20, 60},
    [LOG_PORT] = {"JACK's ports", 200, 60},
    [LOG_LOST_PACKET] = {"lost packets", 3, 60},
    [LOG_LOST_REPLY] = {"lost replies", 3, 60},
    [LOG_STRANGER] = {"senders that are not allowed", 3, 60},
    [LOG_CONNECTION] = {"TCP connections", 10, 60},
    [LOG_OVERLOAD] = {"overload", 3, 60},
};

// A line that was printed. Its repeats are held back for a minute, then two, and so up to an hour.
typedef struct {
    char *line;
    gint64 printed_at, seen_at, quiet_for, repeats;
} Recent;

typedef struct {
    gint64 spent_until, left_out, count_at;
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

// Declares `line`, from the arguments after `format`.
#define FORMAT_LINE(format)                                 \
    va_list arguments;                                      \
    va_start(arguments, format);                            \
    g_autofree char *line = format_line(format, arguments); \
    va_end(arguments)

void log_plain(const char *format, ...)
{
    FORMAT_LINE(format);
    log_writer_put("", line);
}

void log_line(const char *format, ...)
{
    FORMAT_LINE(format);
    log_writer_put(PREFIX, line);
}

// The record of this line, or else the record that has gone longest unseen.
static Recent *find_recent(Account *account, const char *line)
{
    Recent *oldest = account->recent;
    for (Recent *each = oldest; each < account->recent + RECENT_LINES; each++) {
        if (!g_strcmp0(each->line, line))
            return each;
        oldest = each->seen_at < oldest->seen_at ? each : oldest;
    }
    return oldest;
}

static void forget(Account *account, Recent *recent)
{
    account->left_out += recent->repeats;
    g_free(recent->line);
    *recent = (Recent){0};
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

static bool print(const char *line)
{
    if (sink)
        sink(sink_context, line);
    return sink || log_writer_put(PREFIX, line);
}

static void print_repeats(Recent *recent, gint64 now)
{
    g_autofree char *text =
        g_strdup_printf("%s (repeats: %" G_GINT64_FORMAT ")", recent->line, recent->repeats);
    if (!print(text))
        return;
    recent->repeats = 0;
    recent->printed_at = now;
    recent->quiet_for = MIN(2 * recent->quiet_for, G_TIME_SPAN_HOUR);
}

static bool offer(LogKind kind, const char *line)
{
    gint64 now = g_get_monotonic_time();
    Account *account = &accounts[kind];
    Recent *recent = find_recent(account, line);
    if (kind != LOG_NOTICE && !g_strcmp0(recent->line, line) &&
        (recent->repeats || now < recent->printed_at + recent->quiet_for)) {
        recent->seen_at = now;
        recent->repeats++;
        return true;
    }
    if (!spend(kind, now)) {
        account->left_out++;
        return false;
    }
    if (!print(line))
        return false;
    forget(account, recent);
    *recent = (Recent){g_strdup(line), now, now, G_TIME_SPAN_MINUTE};
    return true;
}

bool log_limited(LogKind kind, const char *format, ...)
{
    FORMAT_LINE(format);
    pthread_mutex_lock(&lock);
    bool is_said = offer(kind, line);
    pthread_mutex_unlock(&lock);
    return is_said;
}

static void print_counts(LogKind kind, bool is_last)
{
    gint64 now = g_get_monotonic_time();
    Account *account = &accounts[kind];
    for (Recent *each = account->recent; each < account->recent + RECENT_LINES; each++)
        if (each->repeats && (is_last || now >= each->printed_at + each->quiet_for))
            print_repeats(each, now);
    if (!account->left_out || (!is_last && now < account->count_at))
        return;
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT " lines about %s were left out",
                                            account->left_out, BUDGETS[kind].name);
    account->count_at = now + 10 * G_TIME_SPAN_MINUTE;
    account->left_out = print(text) ? 0 : account->left_out;
}

void log_counts(bool is_last)
{
    pthread_mutex_lock(&lock);
    for (LogKind kind = 0; kind < LOG_KINDS; kind++)
        print_counts(kind, is_last);
    pthread_mutex_unlock(&lock);
}

static void print_due_counts(void)
{
    log_counts(false);
}

void log_in_background(void)
{
    log_writer_start(print_due_counts);
    atexit(log_finish);
}

void log_finish(void)
{
    log_counts(true);
    log_writer_drain();
}

void log_forget(LogKind kind)
{
    pthread_mutex_lock(&lock);
    for (Recent *each = accounts[kind].recent; each < accounts[kind].recent + RECENT_LINES;
         each++) {
        each->repeats = 0;
        forget(&accounts[kind], each);
    }
    pthread_mutex_unlock(&lock);
}

void log_set_sink(LogSink *new_sink, void *context)
{
    for (LogKind kind = 0; kind < LOG_KINDS; kind++)
        log_forget(kind);
    pthread_mutex_lock(&lock);
    for (LogKind kind = 0; kind < LOG_KINDS; kind++)
        accounts[kind].spent_until = accounts[kind].left_out = accounts[kind].count_at = 0;
    sink = new_sink;
    sink_context = context;
    pthread_mutex_unlock(&lock);
}
