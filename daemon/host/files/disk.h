// What the state file and the recording share: their paths, and writing that may fail for a while.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Writes all of `text` and waits for the disk. What has been written is taken off its front, so a
// later call can go on from there. Returns 0, or an errno.
int disk_write(int fd, GString *text);

// Logs when `failure`, an errno or 0, differs from the one before.
void disk_report(const char *path, int failure, int *last_failure);

// `path` itself for 1, and else as in show-2.score. The caller frees it.
char *disk_numbered_path(const char *path, int number);
// With every link followed, though the file need not exist. The caller frees it.
char *disk_final_path(const char *path);
// Whether both would name one file, which need not exist yet.
bool disk_is_same_place(const char *first, const char *second);
