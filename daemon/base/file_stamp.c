#include "daemon/base/file_stamp.h"

#include <string.h>
#include <sys/stat.h>

FileStamp file_stamp(const char *path)
{
    struct stat file;
    if (stat(path, &file))
        return (FileStamp){0};
    return (FileStamp){(int64_t)file.st_ino, file.st_size, file.st_mode, file.st_mtim,
                       file.st_ctim};
}

bool file_has_changed(const char *path, FileStamp before)
{
    FileStamp now = file_stamp(path);
    return memcmp(&now, &before, sizeof now) != 0;
}
