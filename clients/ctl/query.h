// Queries as the target's output hears them, which go by way of that output's `get`.
#pragma once

#include "clients/ctl/connection.h"

// For g_free().
Message *query_new(const Target *target, const char *address);

// The reply that a `get` carries, or else the same one. It points into `reply`.
Message query_unwrap(const Message *reply);
