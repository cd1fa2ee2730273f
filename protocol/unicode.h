// An accented letter may be one character or, as macOS stores it, a letter and an accent.
#pragma once

#include <glib.h>

// The same text in the composed form, for the caller to free. NULL if it plainly is so already, as
// ASCII is, or if it is not UTF-8.
static inline char *unicode_compose(const char *text)
{
    enum { FIRST_ACCENT = 0xCC }; // U+0300 begins with this byte, and all before it is composed
    const char *c = text;
    while (*c && (unsigned char)*c < FIRST_ACCENT)
        c++;
    return *c && g_utf8_validate(text, -1, NULL) ? g_utf8_normalize(text, -1, G_NORMALIZE_NFC)
                                                 : NULL;
}
