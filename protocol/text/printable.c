#include "protocol/text/printable.h"

#include <glib.h>
#include <string.h>

int control_length(const char *text)
{
    if (g_ascii_iscntrl(*text))
        return 1;
    return text[0] == '\xC2' && (text[1] & 0xE0) == 0x80 ? 2 : 0; // terminals obey U+0080..9F too
}

char *make_printable(char *text)
{
    for (char *c = text; *c; c++)
        memset(c, '?', control_length(c));
    return text;
}
