// Sound files made by the `ffmpeg` program, and changed byte by byte. See soundfile.h for the
// folder.
#pragma once

#include "tests/support/soundfile.h"

// Runs `ffmpeg ARGUMENTS NAME` in the test's folder, and returns the path of NAME.
const char *encode(const char *name, const char *arguments, ...) G_GNUC_PRINTF(2, 3);

GByteArray *bytes_read_from(const char *path);
void bytes_write_to(const char *path, const GByteArray *bytes);
void bytes_prepend_to(const char *path, const void *start, size_t size);
void bytes_append_to(const char *path, const void *end, size_t size);
// Where these four letters first occur.
guint8 *bytes_find(const GByteArray *bytes, const char *name);

// One channel of a sample, loaded or streamed, from a loader that has not been started. The caller
// frees it.
float *sample_play(Loader *loader, Sample *sample, int channel, bool looping, Span span);

// Every format, by the name and the arguments that make it.
typedef struct {
    const char *name, *arguments;
    bool is_lossy;
    int rates[2], channels[2]; // two that it can hold
    // The encoder adds frames at the end, and so many at the start, and the file does not say so.
    bool has_padding;
    Frame delay;
} Encoding;

// Runs a test once for each, which is its state. Returns how many failed.
int test_each_encoding(void (*test)(void **state));
