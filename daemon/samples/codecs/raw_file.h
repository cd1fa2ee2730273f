// The bytes of a sound file, as a decoding library reads them. A library takes a failed read for
// the end of the file, so the failure is remembered here.
#pragma once

#include "daemon/samples/codecs/file_version.h"

typedef struct {
    const FileVersion *version;
    int64_t start, size; // the part of the file that the library is shown
    int64_t offset;      // in that part
    int read_error;      // an errno
} RawFile;

// All of the file.
RawFile raw_file_of(const FileVersion *version);

// As read(), pread() and lseek(), but a read is short only at the end or on a failure.
int64_t raw_file_read(RawFile *file, void *bytes, int64_t count);
int64_t raw_file_read_at(RawFile *file, int64_t offset, void *bytes, int64_t count);
int64_t raw_file_seek(RawFile *file, int64_t offset, int whence);

// False if the disk has failed any read so far, or the file has been written to.
bool raw_file_check(const RawFile *file, GError **error);

static inline uint32_t little_endian_32(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}
