// OSC wildcards: * ? [a-z] [!a-z] {one,other}. None crosses a '/'. As in names, ASCII case is
// ignored, and an accented letter is one character however it is stored. Matching never backtracks,
// so it takes at most the product of the two lengths.
#pragma once

#include "protocol/error.h"

enum { PATTERN_LENGTH_MAX = 511 };

static inline bool is_wildcard(char c)
{
    return c == '*' || c == '?' || c == '[' || c == ']' || c == '{' || c == '}';
}

bool pattern_has_wildcard(const char *text);

// Refuses a pattern that is too long, leaves a bracket open, or has "//".
bool pattern_check(const char *pattern, GError **error);

// Both take a pattern that has been checked.
bool pattern_matches(const char *pattern, const char *text);
// Whether the pattern matches the address or a folder above it, as "/event" does "/event/beat".
bool pattern_covers(const char *pattern, const char *address);
