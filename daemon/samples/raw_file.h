// The bytes of a sound file. A decoding library takes a failed read for the end of the file, so the
// failure is remembered here.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define SOUND_ERROR (g_quark_from_static_string("earfield-sound-error"))

typedef enum {
    SOUND_ERROR_FILE,   // it will fail again until the file changes
    SOUND_ERROR_SYSTEM, // a lack of memory or descriptors, or a failing disk: it may pass
} SoundError;

typedef struct {
    char *path;
    int descriptor;
    int64_t size, offset;
    int read_error; // an errno
} RawFile;

// Close it even if this fails.
bool raw_file_open(RawFile *file, const char *path, GError **error);
void raw_file_close(RawFile *file);

// As read() and lseek(), but a read is short only at the end or on a failure.
int64_t raw_file_read(RawFile *file, void *bytes, int64_t count);
int64_t raw_file_seek(RawFile *file, int64_t offset, int whence);

// False if the disk has failed any read so far.
bool raw_file_check(const RawFile *file, GError **error);
// Sets a SOUND_ERROR_FILE that names the file, and returns false.
bool raw_file_refuse(const RawFile *file, const char *reason, GError **error);
