#include "protocol/text/lines.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool read_text(FILE *file, GString *text, int megabytes_max, GError **error)
{
    char chunk[1 << 16];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file));) {
        if (memchr(chunk, '\0', size))
            return refuse(error, "this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
        if (text->len + size > (size_t)megabytes_max << 20)
            return refuse(error, "the file is larger than the limit of %d MB", megabytes_max);
        g_string_append_len(text, chunk, (gssize)size);
    }
    return !ferror(file) || refuse(error, "cannot read it: %s", g_strerror(errno));
}

Lines lines_of(GString *text)
{
    bool has_mark = g_str_has_prefix(text->str, BYTE_ORDER_MARK);
    return (Lines){text, text->str + (has_mark ? strlen(BYTE_ORDER_MARK) : 0)};
}

bool lines_open(Lines *lines, const char *path, int megabytes_max, GError **error)
{
    *lines = (Lines){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return refuse(error, "%s: cannot open it: %s", path, g_strerror(errno));
    lines->text = g_string_new(NULL);
    bool is_read = read_text(file, lines->text, megabytes_max, error);
    fclose(file);
    if (!is_read) {
        g_prefix_error(error, "%s: ", path);
        lines_close(lines);
        return false;
    }
    *lines = lines_of(lines->text);
    return true;
}

// Text pasted from a web page has these where its reader saw spaces. In quotes they are meant.
static void replace_no_break_spaces(char *line)
{
    if (!strstr(line, NO_BREAK_SPACE))
        return;
    bool is_quoted = false;
    char *out = line;
    for (const char *in = line; *in; in++) {
        is_quoted ^= *in == '"';
        bool is_space = !is_quoted && !strncmp(in, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE));
        *out++ = is_space ? ' ' : *in;
        in += is_space;
    }
    *out = '\0';
}

char *lines_next(Lines *lines)
{
    char *line = lines->next;
    if (!*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    lines->next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    replace_no_break_spaces(line);
    lines->number++;
    return line;
}

void lines_close(Lines *lines)
{
    if (lines->text)
        g_string_free(lines->text, TRUE);
    *lines = (Lines){0};
}
