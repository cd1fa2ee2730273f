// Refusals travel as GErrors whose text gives the cause and what to do. Each layer that knows a
// place puts it in front.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define EARFIELD_VERSION "0.2.0"

// Exit statuses of both programs.
enum { EXIT_DONE = 0, EXIT_REFUSED = 1, EXIT_USAGE = 2 };

// Sets `*error` and returns false, so that a check can end in `return refuse(...)`.
#define refuse(error, ...) \
    (g_set_error(error, g_quark_from_static_string("earfield"), 0, __VA_ARGS__), false)
// The same, where a pointer is returned.
#define refuse_null(error, ...) ((void)refuse(error, __VA_ARGS__), NULL)
