// The server's things as a tree of OSCQuery nodes.
#pragma once

#include <jansson.h>

#include "clients/ctl/connection.h"

// Asks the server for what lies at the path and below. `*node` is NULL if nothing does.
bool tree_fetch(Connection *connection, const char *path, json_t **node, GError **error);
