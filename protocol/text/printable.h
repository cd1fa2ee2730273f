// Other people's text, on its way to a terminal, a log or a file of lines.
#pragma once

#include <glib.h>

// The bytes of the control character at `text`, or 0 if it is none.
static inline int control_length(const char *text)
{
    if (g_ascii_iscntrl(*text))
        return 1;
    return text[0] == '\xC2' && (text[1] & 0xE0) == 0x80 ? 2 : 0; // terminals obey U+0080..9F too
}

// Turns each control character into '?' in place, so that the text can neither begin a line nor
// steer a terminal. Returns `text`.
char *make_printable(char *text);
