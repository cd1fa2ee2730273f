// Writing what messages have set into a scene's file, for `save` and for the inspector.
#pragma once

#include "clients/ctl/connection.h"

typedef struct {
    const char *path;
    char *const *only;    // patterns of the addresses to save; all if there are none
    char *const *spawned; // patterns of the things to save though the scene has no section for them
} SaveRequest;

// Returns what it has to say, a line each, or NULL. A refusal leaves the file as it was.
GPtrArray *save_scene(Connection *connection, const SaveRequest *request, GError **error);
