#include "protocol/text/ini_line.h"

#include <string.h>

#include "protocol/text/lines.h"

static bool follows_space(const char *line, const char *c)
{
    const ptrdiff_t wide = strlen(NO_BREAK_SPACE);
    return c == line || g_ascii_isspace(c[-1]) ||
           (c - line >= wide && g_str_has_prefix(c - wide, NO_BREAK_SPACE));
}

size_t ini_comment_start(const char *line)
{
    bool is_quoted = false;
    const char *c = line;
    for (; *c; c++) {
        if (*c == '"' && (is_quoted || strchr(c + 1, '"')))
            is_quoted = !is_quoted;
        else if (!is_quoted && (*c == '#' || *c == ';') && follows_space(line, c))
            break;
    }
    return c - line;
}

char *ini_unquote(char *text)
{
    g_strstrip(text);
    size_t length = strlen(text);
    if (length < 2 || (*text != '"' && *text != '\'') ||
        strchr(text + 1, *text) != text + length - 1)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

char *ini_checksum(const char *text)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}
