// A scene's KEY = VALUE line in its parts, so that a new value can be written in its author's way.
#pragma once

#include "clients/ctl/save/change.h"

// Joined in this order, they are the line.
typedef struct {
    char *indent, *key, *equals, *value, *gap, *comment;
} Line;

// False, with nothing to clear, if the text sets no key.
bool line_split(Line *line, const char *text);
void line_clear(Line *line);

// The line with the change's value, and its key too if the old one cannot say that. The caller
// frees both this and the next.
char *line_rewrite(const Line *old, const Change *change);
// A new line, laid out as `model` is. That may be NULL.
char *line_compose(const Line *model, const Change *change, bool prefers_db);

// The text in quotes, if a scene would otherwise read less of it. The caller frees it.
char *line_quote(const char *text);
