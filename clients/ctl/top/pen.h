// Text and bars on the terminal, each kept within its own columns.
#pragma once

#include "clients/ctl/top/panels.h"

// After the schema, whose KEY_UP it hides with a macro.
#include <curses.h>

// After the screen has been started.
void pen_init(void);

attr_t pen_ink(Ink ink);

// Writes anybody's text, cut to `width` columns, and returns how many it took.
int pen_text(int y, int x, int width, attr_t style, const char *text);
int pen_text_width(const char *text);

void pen_bar(int y, int x, int width, attr_t style, double fraction);
