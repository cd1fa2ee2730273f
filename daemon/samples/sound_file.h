// A sample together with the file that it comes from: how it is loaded, and read again in pages.
#pragma once

#include "daemon/model/sample.h"
#include "daemon/samples/decoder.h"

typedef enum { STREAM_AUTO, STREAM_YES, STREAM_NO } StreamMode;

// Sizes are of 32-bit audio at the server's rate.
enum {
    STREAM_ABOVE_BYTES = 8 << 20, // where STREAM_AUTO begins to stream
    WHOLE_BYTES_MAX = 1 << 30,    // the most that STREAM_NO loads
};

typedef struct {
    Sample sample; // first, so that a Sample leads back here
    char *path;
    StreamMode mode;
    int rate; // the server's

    // While loaded.
    int file_rate;
    Frame file_frames;
    atomic_bool has_warned; // of trouble in streaming
} SoundFile;

// Asked, once the size is known, whether to go on. It is asked again if the size changes.
typedef bool Admission(SoundFile *sound_file, size_t bytes);

// False without an error if it was not admitted. `flaw` is set if it plays but deserves a warning.
bool sound_file_load(SoundFile *sound_file, Admission *admit, char **flaw, GError **error);
void sound_file_unload(SoundFile *sound_file);

// An open file from which to read a loaded sound file's pages.
typedef struct PageReader PageReader;

PageReader *page_reader_open(SoundFile *sound_file, GError **error);
void page_reader_close(PageReader *reader);

size_t page_bytes(const Sample *sample);

// A page's audio, to be released with g_free(), or NULL. `flaw` is as for sound_file_load().
float *page_reader_read(PageReader *reader, Frame page, char **flaw, GError **error);
