// A text file, line by line, however its lines end.
#pragma once

#include "protocol/error.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"

typedef struct {
    GString *text;
    char *next;
    int number; // of the line last returned, from 1
} Lines;

// Takes the text.
Lines lines_of(GString *text);
// Reads the whole file. Refuses one that is larger than `megabytes_max`, or is not text.
bool lines_open(Lines *lines, const char *path, int megabytes_max, GError **error);

// The next line without its ending, which the caller may change and which lasts until
// lines_close(). NULL after the last.
char *lines_next(Lines *lines);

void lines_close(Lines *lines);
