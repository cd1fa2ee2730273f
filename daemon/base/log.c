#include "daemon/base/log.h"

#include <pthread.h>
#include <stdio.h>

#include "protocol/text/printable.h"

enum { BURST = 50, LINE_MICROSECONDS = 200000 };

G_GNUC_PRINTF(2, 0)
static void write_line(const char *prefix, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *line = g_utf8_make_valid(text, -1);
    make_printable(line);
    fprintf(stderr, "%s%s\n", prefix, line);
}

void log_plain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line("", format, arguments);
    va_end(arguments);
}

void log_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line("earfield: ", format, arguments);
    va_end(arguments);
}

// -1 if there is no room for a line now; else how many there has been no room for.
static gint64 pay_for_line(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static gint64 paid_until, left_out;
    gint64 now = g_get_monotonic_time();
    pthread_mutex_lock(&lock);
    paid_until = MAX(paid_until, now - BURST * LINE_MICROSECONDS);
    gint64 missed = paid_until > now ? -1 : left_out;
    left_out = missed < 0 ? left_out + 1 : 0;
    paid_until += missed < 0 ? 0 : LINE_MICROSECONDS;
    pthread_mutex_unlock(&lock);
    return missed;
}

void log_limited(const char *format, ...)
{
    gint64 left_out = pay_for_line();
    if (left_out < 0)
        return;
    if (left_out)
        log_line("(%" G_GINT64_FORMAT " lines were left out)", left_out);
    va_list arguments;
    va_start(arguments, format);
    write_line("earfield: ", format, arguments);
    va_end(arguments);
}
