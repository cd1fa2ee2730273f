#include "protocol/text/printable.h"

char *make_printable(char *text)
{
    for (char *c = text; *c; c++)
        for (int left = control_length(c); left > 0; left--)
            c[left - 1] = '?';
    return text;
}
