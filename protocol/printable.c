#include "protocol/printable.h"

#include <glib.h>

char *make_printable(char *text)
{
    for (guchar *c = (guchar *)text; *c; c++) {
        if (g_ascii_iscntrl(*c))
            *c = '?';
        else if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0) // terminals obey U+0080..9F too
            c[0] = c[1] = '?';
    }
    return text;
}
