// The parts of one line of a scene, for the reader and for whatever rewrites a value in place.
#pragma once

#include <stddef.h>

enum { SCENE_MEGABYTES_MAX = 256 };

// Where its comment begins, or its length if it has none.
size_t ini_comment_start(const char *line);
// What stands between a key and its value is one of these.
#define INI_EQUALS "=:"

// Strips the text's spaces, and any quotes round the whole of it, in place.
char *ini_unquote(char *text);

// What tells one version of a scene's text from another. The caller frees it.
char *ini_checksum(const char *text);
