// Standard error, written by a thread of its own, so that a reader who has stalled stops nobody.
#pragma once

#include <stdbool.h>

enum { LOG_BACKLOG_MAX = 1 << 20 }; // bytes

// Until this is called, each line is written by its caller. The writer's thread calls
// `each_second`.
void log_writer_start(void (*each_second)(void));

// False if the backlog has no room. The line is then dropped, and a later one gives the count.
bool log_writer_put(const char *prefix, const char *line);

// Waits until all has been written, or for half a second.
void log_writer_drain(void);
