#include "daemon/host/log.h"

#include <stdio.h>

enum { BURST = 50, LINE_MICROSECONDS = 200000 };

G_GNUC_PRINTF(2, 0)
static void write_line(const char *prefix, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *line = g_utf8_make_valid(text, -1);
    for (char *c = line; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = '?';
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

void log_limited(const char *format, ...)
{
    static gint64 paid_until, left_out;
    gint64 now = g_get_monotonic_time();
    paid_until = MAX(paid_until, now - BURST * LINE_MICROSECONDS);
    if (paid_until > now) {
        left_out++;
        return;
    }
    paid_until += LINE_MICROSECONDS;
    if (left_out)
        log_line("(%" G_GINT64_FORMAT " lines were left out)", left_out);
    left_out = 0;
    va_list arguments;
    va_start(arguments, format);
    write_line("earfield: ", format, arguments);
    va_end(arguments);
}
