// Enough of a file's status to tell that it has changed.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef struct {
    int64_t inode, size, mode;
    struct timespec modified, changed;
} FileStamp;

// All zero if the file is missing.
FileStamp file_stamp(const char *path);
FileStamp file_stamp_of_descriptor(int descriptor);
bool file_has_changed(const char *path, FileStamp before);
// The seconds since it changed; below 0 if a file server's clock is ahead.
double file_stamp_age(FileStamp stamp);
// Whether it changed so lately that its writer may not have finished.
bool file_stamp_is_fresh(FileStamp stamp);
