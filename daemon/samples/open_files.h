// The files of the streams that are in use. Each stays open for as long as its sample has a user,
// heard or not, so that a stream keeps to the version that it began with. Any thread may call
// these.
#pragma once

#include <pthread.h>

#include "daemon/samples/sound_file.h"

enum { STREAM_FILES_MAX = 256 }; // open at once; more can stream, at the cost of reopening

typedef struct {
    pthread_mutex_t lock; // never held over a call to the disk
    pthread_cond_t has_settled;
    GHashTable *by_sound_file;
    int open_count;
    bool takes_leases; // only if open_files_have_work() is asked in real time
} OpenFiles;

void open_files_init(OpenFiles *files);
void open_files_clear(OpenFiles *files);

// Has the file opened soon, before a page is needed. The sample is loaded, and has a user.
void open_files_expect(OpenFiles *files, SoundFile *sound_file);

// The version that was loaded, or NULL. This may wait for the disk.
const FileVersion *open_files_acquire(OpenFiles *files, SoundFile *sound_file, GError **error);
// After a failure it is opened afresh, as a disk that was unplugged requires.
void open_files_release(OpenFiles *files, SoundFile *sound_file, bool has_failed);

// Opening, closing, or copying aside a file that is about to be overwritten. The first only looks.
// The second does one such job, and is false if there was none.
bool open_files_have_work(OpenFiles *files);
bool open_files_work(OpenFiles *files);
