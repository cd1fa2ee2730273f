// Other programs' scenes, written out as ours.
#pragma once

#include <stdio.h>

#include "protocol/error.h"

// Prints the Sound3D objects of a Brakeza3D scene file. Prints nothing if it refuses the file.
bool import_brakeza(const char *path, FILE *out, GError **error);
