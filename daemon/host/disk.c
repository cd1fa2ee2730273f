#include "daemon/host/disk.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "daemon/host/log.h"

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
    if (failure && failure != *last_failure)
        log_limited("cannot write %s: %s; the sound goes on, and this is tried again", path,
                    g_strerror(failure));
    else if (!failure && *last_failure)
        log_limited("%s is being written again", path);
    *last_failure = failure;
}

char *disk_numbered_path(const char *path, int number)
{
    if (number == 1)
        return g_strdup(path);
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.'), *end = dot && dot > name ? dot : name + strlen(name);
    return g_strdup_printf("%.*s-%d%s", (int)(end - path), path, number, end);
}
