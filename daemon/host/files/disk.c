#include "daemon/host/files/disk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/base/log.h"

enum { LINKS_MAX = 40 }; // as in the kernel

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

// NULL if it is no link.
static char *follow_link(const char *path)
{
    g_autofree char *target = g_file_read_link(path, NULL);
    if (!target || g_path_is_absolute(target))
        return g_steal_pointer(&target);
    // Any ".." is left to the kernel, since the folder may be a link too.
    g_autofree char *folder = g_path_get_dirname(path);
    return g_build_filename(folder, target, NULL);
}

char *disk_final_path(const char *path)
{
    g_autofree char *final = g_strdup(path);
    char *next;
    for (int hops = 0; hops < LINKS_MAX && (next = follow_link(final)); hops++) {
        g_free(final);
        final = next;
    }
    g_autofree char *folder = g_path_get_dirname(final);
    g_autofree char *name = g_path_get_basename(final);
    char real[PATH_MAX];
    return g_build_filename(realpath(folder, real) ? real : folder, name, NULL);
}

bool disk_is_same_place(const char *first, const char *second)
{
    g_autofree char *a = disk_final_path(first);
    g_autofree char *b = disk_final_path(second);
    return g_str_equal(a, b);
}
