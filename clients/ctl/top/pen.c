#include "clients/ctl/top/pen.h"

#include <math.h>
#include <wchar.h>

enum { EIGHTHS = 8, FULL_BLOCK = 0x2588, MIDDLE_DOT = 0xB7, ELLIPSIS = 0x2026 };

void pen_init(void)
{
    static const short colours[INK_COUNT] = {-1,        COLOR_GREEN, COLOR_YELLOW,
                                             COLOR_RED, COLOR_CYAN,  COLOR_MAGENTA};
    const char *refusal = g_getenv("NO_COLOR");
    if (!has_colors() || (refusal && *refusal))
        return;
    start_color();
    use_default_colors();
    for (Ink ink = INK_PLAIN + 1; ink < INK_COUNT; ink++)
        init_pair((short)ink, colours[ink], -1);
}

attr_t pen_ink(Ink ink)
{
    return COLOR_PAIR(ink);
}

// The locale decides: control characters, and all but ASCII in the C locale, have no width.
static wchar_t showable(wchar_t character, wchar_t otherwise)
{
    return wcwidth(character) < 0 ? otherwise : character;
}

static wchar_t take_character(const char **text)
{
    gunichar character = g_utf8_get_char_validated(*text, -1);
    bool is_valid = g_unichar_validate(character);
    *text = is_valid ? g_utf8_next_char(*text) : *text + 1;
    return is_valid ? showable((wchar_t)character, '?') : '?';
}

int pen_text_width(const char *text)
{
    int width = 0;
    while (text && *text)
        width += wcwidth(take_character(&text));
    return width;
}

int pen_text(int y, int x, int width, attr_t style, const char *text)
{
    if (width <= 0 || !text || move(y, x) == ERR)
        return 0;
    bool is_cut = pen_text_width(text) > width;
    int used = 0;
    attrset(style);
    while (*text) {
        wchar_t character = take_character(&text);
        if (used + wcwidth(character) > width - is_cut)
            break;
        addnwstr(&character, 1);
        used += wcwidth(character);
    }
    if (is_cut)
        addnwstr(&(wchar_t){showable(ELLIPSIS, '~')}, 1);
    return used + is_cut;
}

void pen_bar(int y, int x, int width, attr_t style, double fraction)
{
    int eighths = (int)lround(fmin(fmax(fraction, 0), 1) * width * EIGHTHS);
    for (int i = 0; i < width; i++, eighths -= EIGHTHS) {
        // Unicode's blocks narrow by an eighth from one to the next.
        wchar_t cell = eighths > 0 ? showable(FULL_BLOCK + EIGHTHS - MIN(eighths, EIGHTHS), '#')
                                   : showable(MIDDLE_DOT, '.');
        attrset(eighths > 0 ? style : A_DIM);
        mvaddnwstr(y, x + i, &cell, 1);
    }
}
