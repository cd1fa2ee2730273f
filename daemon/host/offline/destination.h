// Where a render goes. A file that is there already is replaced only by a whole render, and never
// if the render was made from it.
#pragma once

#include "daemon/control/control.h"

typedef struct {
    char *path;  // to write to
    char *final; // that it replaces; NULL if there is none
} Destination;

bool destination_open(Destination *destination, const char *path, const char *scene_path,
                      const char *score_path, GError **error);

// Puts a whole render in its place, or with `control` NULL drops a failed one.
bool destination_close(Destination *destination, const Control *control, GError **error);
