#include "daemon/base/file_stamp.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

static FileStamp stamp_of(const struct stat *file)
{
    return (FileStamp){(int64_t)file->st_ino, file->st_size, file->st_mode, file->st_mtim,
                       file->st_ctim};
}

FileStamp file_stamp(const char *path)
{
    struct stat file;
    return stat(path, &file) ? (FileStamp){0} : stamp_of(&file);
}

FileStamp file_stamp_of_descriptor(int descriptor)
{
    struct stat file;
    return fstat(descriptor, &file) ? (FileStamp){0} : stamp_of(&file);
}

bool file_has_changed(const char *path, FileStamp before)
{
    FileStamp now = file_stamp(path);
    return memcmp(&now, &before, sizeof now) != 0;
}

double file_stamp_age(FileStamp stamp)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return difftime(now.tv_sec, stamp.changed.tv_sec) +
           (double)(now.tv_nsec - stamp.changed.tv_nsec) / 1e9;
}

bool file_stamp_is_fresh(FileStamp stamp)
{
    static const double FRESH_SECONDS = 0.5;
    return fabs(file_stamp_age(stamp)) < FRESH_SECONDS;
}
