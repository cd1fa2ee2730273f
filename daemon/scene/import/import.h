// Other programs' scenes and speaker layouts, written out as ours.
#pragma once

#include <stdio.h>

#include "protocol/error.h"

// The file's content tells which program's it is. Prints nothing if it refuses the file.
bool import_file(const char *path, FILE *out, GError **error);
