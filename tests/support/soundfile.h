// Sound files for tests: sines of known frequency, written to a folder that lasts for one test.
#pragma once

#include <sndfile.h>

#include "daemon/samples/loader.h"

#define TONE_AMPLITUDE 0.5

// Channel c is a sine at (c + 1) times `hertz`. Fields left at zero mean: float WAV, 48 kHz, mono,
// and no loop points, or else a forward loop.
typedef struct {
    int format;
    int rate;
    int channels;
    Frame frames;
    double hertz;
    Span loop;
    int loop_mode; // libsndfile's
} ToneFile;

double tone_at(double hertz, int channel, double seconds);

// A cmocka setup and teardown. Paths from the functions below last until the teardown.
int soundfile_setup(void **state);
int soundfile_teardown(void **state);
#define soundfile_test(test) \
    cmocka_unit_test_setup_teardown(test, soundfile_setup, soundfile_teardown)

const char *soundfile_path(const char *name);
void soundfile_write_bytes(const char *path, const void *bytes, size_t size);
const char *soundfile_write(const char *name, ToneFile tone);
// With these interleaved samples in place of the sines.
const char *soundfile_write_samples(const char *name, ToneFile tone, const float *samples);
void soundfile_truncate(const char *path, double fraction_kept);

// Retained and ready, from a loader that has not been started.
Sample *soundfile_load(Loader *loader, const char *path, StreamMode mode);

// The largest difference, in dBFS, from a sine that is at phase 0 at index 0.
double soundfile_error_db(const Sample *sample, int channel, bool looping, Span span,
                          double cycles_per_frame);

// Fails the test, showing both numbers, unless the first is lower.
#define assert_below(value, limit)                                                 \
    do {                                                                           \
        double measured = (value);                                                 \
        if (!(measured < (limit)))                                                 \
            fail_msg("%s is %g, not below %g", #value, measured, (double)(limit)); \
    } while (0)

// A new loader, whose warnings go to logged_take().
Loader *soundfile_loader(int rate, size_t budget, Frame origin);
// Fails the test unless the next warning has these words.
void soundfile_expect_warning(const char *words);

// How many this process has, to show that files are closed again.
unsigned open_descriptors(void);
