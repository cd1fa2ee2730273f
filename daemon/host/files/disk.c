#include "daemon/host/files/disk.h"

#include <errno.h>
#include <unistd.h>

#include "daemon/base/log.h"

int disk_write(int fd, GString *text)
{
    while (text->len) {
        ssize_t written = write(fd, text->str, text->len);
        if (written < 0 && errno != EINTR)
            return errno;
        g_string_erase(text, 0, MAX(written, 0));
    }
    // A pipe or a terminal has no disk to wait for.
    return fdatasync(fd) && errno != EINVAL ? errno : 0;
}

void disk_report(const char *path, int failure, int *last_failure)
{
    if (failure) {
        log_limited(LOG_DISK, "cannot write %s: %s; the sound goes on, and this is tried again",
                    path, g_strerror(failure));
    } else if (*last_failure) {
        log_forget(LOG_DISK);
        log_limited(LOG_DISK, "%s is being written again", path);
    }
    *last_failure = failure;
}
