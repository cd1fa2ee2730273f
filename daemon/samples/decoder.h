// Reads any stretch of a sound file, at the file's own rate, and hides the codecs' traps: lengths
// that are untrue, seeks that fail, and values that are not audio.
#pragma once

#include "daemon/samples/codecs/codec.h"

typedef struct {
    int channels;
    int rate;
    double seconds; // by the header; 0 if it does not say
    bool is_lossy;
    bool says_channels; // by a speaker mask, or as ambisonic; only sound_file_check() sets it
} SoundInfo;

typedef struct Decoder Decoder;

// Errors here and below give the path, the cause and what to do. The version must outlive the
// decoder. `index` is NULL, or decoder_index() of an earlier decoder for the same version.
Decoder *decoder_open(const FileVersion *version, GBytes *index, GError **error);
void decoder_close(Decoder *decoder);

SoundInfo decoder_info(const Decoder *decoder);
const Metadata *decoder_metadata(const Decoder *decoder);
// What saves the next decoder a pass through the file, or NULL. The caller unrefs it.
GBytes *decoder_index(const Decoder *decoder);

// Finds out how long the file really is. Quick, unless its header is wrong.
void decoder_measure(Decoder *decoder);
// Measures a file that claims to be short by decoding it, and keeps the result for reading, which
// is then quick in any order. False, with nothing done, for any other file.
bool decoder_keep_if_short(Decoder *decoder);
// Takes the result of an earlier decoder_measure() on trust.
void decoder_assume_frames(Decoder *decoder, Frame frames);
// The length as far as is known. It shrinks when a read meets an early end.
Frame decoder_frames(const Decoder *decoder);

// The file's loop, else its whole length.
Loop decoder_loop(const Decoder *decoder);

// Interleaved frames, with channels in WAV order. Outside the file there is silence.
void decoder_read(Decoder *decoder, Frame first, Frame count, float *frames);

// False if the disk has failed any read so far, or the file has been written to.
bool decoder_check(const Decoder *decoder, GError **error);

// What is wrong with a file that plays all the same, or NULL. The caller frees it.
char *decoder_describe_flaw(const Decoder *decoder);
// Whether that is that the file is cut short or damaged.
bool decoder_has_lost_audio(const Decoder *decoder);
