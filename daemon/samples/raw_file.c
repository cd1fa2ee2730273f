#include "daemon/samples/raw_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool raw_file_refuse(const RawFile *file, const char *reason, GError **error)
{
    g_set_error(error, SOUND_ERROR, SOUND_ERROR_FILE, "%s: %s", file->path, reason);
    return false;
}

static bool refuse_errno(const RawFile *file, int number, GError **error)
{
    if (number == ENOENT || number == ENOTDIR || number == ELOOP || number == ENAMETOOLONG)
        return raw_file_refuse(file, "no such file; check the path", error);
    if (number == EACCES || number == EPERM)
        return raw_file_refuse(file, "permission denied; let the server's user read it", error);
    g_set_error(error, SOUND_ERROR, SOUND_ERROR_SYSTEM,
                "%s: cannot be read (%s); check the disk and the server's limits", file->path,
                g_strerror(number));
    return false;
}

bool raw_file_open(RawFile *file, const char *path, GError **error)
{
    *file = (RawFile){.path = g_strdup(path)};
    // Without O_NONBLOCK, opening a FIFO waits for a writer.
    file->descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    struct stat status;
    if (file->descriptor < 0 || fstat(file->descriptor, &status))
        return refuse_errno(file, errno, error);
    if (S_ISDIR(status.st_mode))
        return raw_file_refuse(file, "is a folder; name a sound file in it", error);
    if (!S_ISREG(status.st_mode))
        return raw_file_refuse(file, "is a pipe or a device; save the sound as a file", error);
    if (status.st_size == 0)
        return raw_file_refuse(file, "is empty; copy or export it again", error);
    file->size = status.st_size;
    return true;
}

void raw_file_close(RawFile *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    g_free(file->path);
}

int64_t raw_file_read(RawFile *file, void *bytes, int64_t count)
{
    int64_t done = 0;
    while (done < count && file->offset < file->size) {
        ssize_t got = pread(file->descriptor, (char *)bytes + done, count - done, file->offset);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            file->read_error = errno;
        if (got <= 0)
            break;
        done += got;
        file->offset += got;
    }
    return done;
}

int64_t raw_file_seek(RawFile *file, int64_t offset, int whence)
{
    int64_t base = whence == SEEK_END ? file->size : whence == SEEK_CUR ? file->offset : 0;
    if (__builtin_add_overflow(base, offset, &offset) || offset < 0)
        return -1;
    return file->offset = offset;
}

bool raw_file_check(const RawFile *file, GError **error)
{
    return !file->read_error || refuse_errno(file, file->read_error, error);
}
