#include "clients/ctl/print.h"

#include "protocol/text/printable.h"
#include "protocol/text/score.h"

void print_line(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(out, "%s\n", make_printable(line));
}

void print_values(const Message *message)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (int i = 0; i < message->count; i++)
        score_append_atom(g_string_append(line, i ? " " : ""), &message->atoms[i]);
    print_line(stdout, "%s", line->str);
}

void print_message(const Message *message)
{
    g_autoptr(GString) line = g_string_new(NULL);
    score_append_message(line, message);
    print_line(stdout, "%s", line->str);
}

void print_score_line(double seconds, const Message *message)
{
    g_autoptr(GString) line = g_string_new(NULL);
    score_append_line(line, seconds, message);
    print_line(stdout, "%s", g_strchomp(line->str));
}
