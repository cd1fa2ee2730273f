// One version of a file, held open. Its bytes stay readable after another file takes its name.
//
// A program that writes into the file itself, as `cp` does, destroys them. Where Linux grants a
// lease, that program is made to wait while they are copied aside. Elsewhere the loss is noticed.
#pragma once

#include <glib.h>
#include <stdatomic.h>

#include "daemon/base/file_stamp.h"

#define SOUND_ERROR (g_quark_from_static_string("earfield-sound-error"))

typedef enum {
    SOUND_ERROR_FILE,    // it will fail again until the file changes
    SOUND_ERROR_SYSTEM,  // a lack of memory or descriptors, or a failing disk: it may pass
    SOUND_ERROR_CHANGED, // the version that was being read is gone
} SoundError;

typedef struct {
    const char *path; // the caller's
    int descriptor;
    FileStamp stamp;
    bool is_leased;
    atomic_bool is_copy;
} FileVersion;

// Errors here and below give the path, the cause and what to do. Close it even if this fails.
bool file_version_open(FileVersion *version, const char *path, GError **error);
// The same, but refuses any version other than the one that was stamped.
bool file_version_reopen(FileVersion *version, const char *path, FileStamp stamp, GError **error);
void file_version_close(FileVersion *version);

// False if the file has been written to, so that what was read from it cannot be trusted.
bool file_version_check(const FileVersion *version, GError **error);

// Asks for the lease. From then on, ask often whether a writer waits, and if so copy it aside.
void file_version_lease(FileVersion *version);
bool file_version_blocks_writer(const FileVersion *version);
// Another thread may go on reading meanwhile.
void file_version_copy_aside(FileVersion *version);

// These set an error that names the file, and return false.
bool file_version_refuse(const FileVersion *version, const char *reason, GError **error);
bool file_version_refuse_errno(const FileVersion *version, int number, GError **error);
bool file_version_refuse_as_changed(const FileVersion *version, GError **error);
