// Where a server is, as people write it: HOST:PORT, [IPV6]:PORT, :PORT or PORT.
#pragma once

#include "protocol/error.h"

typedef struct {
    char host[256]; // without brackets; loopback if it was left out
    int port;
} Endpoint;

// Looks nothing up.
bool endpoint_parse(Endpoint *endpoint, const char *text, GError **error);
