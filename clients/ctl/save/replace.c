// g_file_set_contents() would give the file to whoever saves it, and a service could then no longer
// read a scene that root had saved.

#include "clients/ctl/save/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static bool fill(FILE *file, const char *text, const struct stat *model)
{
    int fd = fileno(file);
    // Only root may give a file away, but any member of its group may keep that.
    if (fchown(fd, model->st_uid, model->st_gid) && fchown(fd, -1, model->st_gid) && errno != EPERM)
        return false;
    return !fchmod(fd, model->st_mode & ALLPERMS) && fputs(text, file) >= 0 && !fflush(file) &&
           !fsync(fd);
}

bool replace_file(const char *path, const char *text, const struct stat *model, GError **error)
{
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "w");
    bool is_replaced = file && fill(file, text, model) && !rename(draft, path);
    int cause = errno;
    if (file)
        fclose(file);
    if (!is_replaced && fd >= 0)
        unlink(draft);
    return is_replaced || refuse(error, "cannot write %s: %s", path, g_strerror(cause));
}
