#include "daemon/samples/codecs/file_version.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_version_refuse(const FileVersion *version, const char *reason, GError **error)
{
    g_set_error(error, SOUND_ERROR, SOUND_ERROR_FILE, "%s: %s", version->path, reason);
    return false;
}

bool file_version_refuse_errno(const FileVersion *version, int number, GError **error)
{
    if (number == ENOENT || number == ENOTDIR || number == ELOOP || number == ENAMETOOLONG)
        return file_version_refuse(version, "no such file; check the path", error);
    if (number == EACCES || number == EPERM)
        return file_version_refuse(version, "permission denied; let the server's user read it",
                                   error);
    g_set_error(error, SOUND_ERROR, SOUND_ERROR_SYSTEM,
                "%s: cannot be read (%s); check the disk and the server's limits", version->path,
                g_strerror(number));
    return false;
}

bool file_version_refuse_as_changed(const FileVersion *version, GError **error)
{
    g_set_error(error, SOUND_ERROR, SOUND_ERROR_CHANGED,
                "%s: changed while it was being read; the next start plays the new file",
                version->path);
    return false;
}

bool file_version_open(FileVersion *version, const char *path, GError **error)
{
    // Without O_NONBLOCK, opening a FIFO waits for a writer.
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    *version = (FileVersion){path, descriptor};
    if (descriptor < 0)
        return file_version_refuse_errno(version, errno, error);
    version->stamp = file_stamp_of_descriptor(descriptor);
    if (!version->stamp.mode)
        return file_version_refuse_errno(version, errno, error);
    if (S_ISDIR(version->stamp.mode))
        return file_version_refuse(version, "is a folder; name a sound file in it", error);
    if (!S_ISREG(version->stamp.mode))
        return file_version_refuse(version, "is a pipe or a device; save the sound as a file",
                                   error);
    return version->stamp.size > 0 ||
           file_version_refuse(version, "is empty; copy or export it again", error);
}

// Renaming a file, removing it and changing its mode all leave these alone.
static bool has_same_bytes(FileStamp a, FileStamp b)
{
    return a.size == b.size && a.modified.tv_sec == b.modified.tv_sec &&
           a.modified.tv_nsec == b.modified.tv_nsec;
}

bool file_version_reopen(FileVersion *version, const char *path, FileStamp stamp, GError **error)
{
    if (!file_version_open(version, path, error) && version->descriptor < 0)
        return false;
    if (has_same_bytes(version->stamp, stamp))
        return true;
    g_clear_error(error);
    return file_version_refuse_as_changed(version, error);
}

void file_version_close(FileVersion *version)
{
    if (version->descriptor >= 0)
        close(version->descriptor);
    version->descriptor = -1;
}

bool file_version_check(const FileVersion *version, GError **error)
{
    FileStamp now = file_stamp_of_descriptor(version->descriptor);
    if (!now.mode)
        return file_version_refuse_errno(version, errno, error);
    return has_same_bytes(now, version->stamp) || version->is_copy ||
           file_version_refuse_as_changed(version, error);
}

void file_version_lease(FileVersion *version)
{
    // The signal that tells of a writer would end the process. This one is ignored by default.
    version->is_leased = fcntl(version->descriptor, F_SETSIG, SIGURG) == 0 &&
                         fcntl(version->descriptor, F_SETLEASE, F_RDLCK) == 0;
}

bool file_version_blocks_writer(const FileVersion *version)
{
    return version->is_leased && fcntl(version->descriptor, F_GETLEASE) == F_UNLCK;
}

void file_version_copy_aside(FileVersion *version)
{
    int copy = open(g_get_tmp_dir(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    off_t done = 0;
    while (copy >= 0 && sendfile(copy, version->descriptor, &done, version->stamp.size - done) > 0)
        continue;
    version->is_copy = done == version->stamp.size && file_version_check(version, NULL);
    // Closing the original ends its lease.
    if (!version->is_copy || dup3(copy, version->descriptor, O_CLOEXEC) < 0) {
        version->is_copy = false;
        fcntl(version->descriptor, F_SETLEASE, F_UNLCK);
    }
    version->is_leased = false;
    if (copy >= 0)
        close(copy);
}
