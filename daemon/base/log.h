// The daemon's log, on standard error. Each entry is one line, whatever text a client put in it.
#pragma once

#include <glib.h>

// As it is, for what names its own place: `file:line: cause`.
void log_plain(const char *format, ...) G_GNUC_PRINTF(1, 2);

// After "earfield: ".
void log_line(const char *format, ...) G_GNUC_PRINTF(1, 2);

// The same, for what clients can cause: past a few lines a second they are only counted.
void log_limited(const char *format, ...) G_GNUC_PRINTF(1, 2);
