// A sample together with the file that it comes from, and how it is loaded.
#pragma once

#include "daemon/model/sample.h"
#include "daemon/samples/converter.h"
#include "daemon/samples/decoder.h"

typedef enum { STREAM_AUTO, STREAM_YES, STREAM_NO } StreamMode;

// Sizes are of 32-bit audio at the server's rate.
enum {
    STREAM_ABOVE_BYTES = 8 << 20, // where STREAM_AUTO begins to stream
    WHOLE_BYTES_MAX = 1 << 30,    // the most that STREAM_NO loads
};

// Seconds, in place of the file's own. An end of 0 is the file's end.
typedef struct {
    bool are_given;
    double start, end;
} LoopPoints;

typedef struct {
    Sample sample; // first, so that a Sample leads back here
    char *path;
    StreamMode mode;
    LoopPoints loop_points;
    int rate;          // the server's
    bool stands_alone; // nothing is ever joined to it, so beyond its ends is silence

    // While loaded.
    FileStamp stamp;
    int file_rate;
    Frame file_frames;
    GBytes *index;          // for the decoders of a stream
    atomic_bool has_warned; // of trouble in streaming
} SoundFile;

// `numbers` are a start and an end, or NULL.
static inline LoopPoints loop_points_of(const double *numbers)
{
    return numbers ? (LoopPoints){true, numbers[0], numbers[1]} : (LoopPoints){0};
}

// Asked, once the size is known, whether to go on. It is asked again if the size changes.
typedef bool Admission(SoundFile *sound_file, size_t bytes);

// False without an error if it was not admitted. `flaw` is set if it plays but deserves a warning.
bool sound_file_load(SoundFile *sound_file, Admission *admit, char **flaw, GError **error);
void sound_file_unload(SoundFile *sound_file);

// Finds the faults that show at a file's two ends, without decoding the rest. Returns what it is,
// with its true length, and with no channels if it cannot be played.
SoundInfo sound_file_check(const char *path, LoopPoints loop_points, char **flaw, GError **error);

// For readers of its pages.
Converter *sound_file_convert(const SoundFile *sound_file, Decoder *decoder);
bool sound_file_refuse_for_memory(const SoundFile *sound_file, GError **error);
