#include "daemon/samples/codecs/raw_file.h"

#include <errno.h>
#include <unistd.h>

RawFile raw_file_of(const FileVersion *version)
{
    return (RawFile){version, 0, version->stamp.size};
}

int64_t raw_file_read_at(RawFile *file, int64_t offset, void *bytes, int64_t count)
{
    int64_t done = 0;
    count = offset < 0 ? 0 : MIN(count, file->size - offset);
    while (done < count) {
        ssize_t got = pread(file->version->descriptor, (char *)bytes + done, count - done,
                            file->start + offset + done);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            file->read_error = errno;
        if (got <= 0)
            break;
        done += got;
    }
    return done;
}

int64_t raw_file_read(RawFile *file, void *bytes, int64_t count)
{
    int64_t done = raw_file_read_at(file, file->offset, bytes, count);
    file->offset += done;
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
    if (file->read_error)
        return file_version_refuse_errno(file->version, file->read_error, error);
    return file_version_check(file->version, error);
}
