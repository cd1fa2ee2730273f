// What the state file and the recording share: writing that may fail for a while.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Writes all of `text`. What has been written is taken off its front, so a later call can go on
// from there. Returns 0, or an errno.
int disk_append(int fd, GString *text);
// The same, and then waits for the disk.
int disk_write(int fd, GString *text);

// Logs `failure`, an errno, or with 0 that the last one has passed.
void disk_report(const char *path, int failure, int *last_failure);
// Adds a text, for g_free(), for each file whose last report was a failure.
void disk_add_faults(GPtrArray *faults);
