// A sound file as its decoding library gives it. Each library has a CodecType, and formats.c says
// which files it reads. The stated length is not to be trusted: see decoder.h.
#pragma once

#include "daemon/samples/codecs/metadata.h"
#include "daemon/samples/codecs/raw_file.h"

enum { SOUND_HOURS_MAX = 48 };

// What is wrong with a file that plays all the same, from the slightest to the worst.
typedef enum {
    FLAW_NONE,
    FLAW_BAD_VALUES,
    FLAW_DAMAGED,
    FLAW_BREAKS_OFF,
    FLAW_GOES_ON, // past its stated end, or with another rate or number of channels
} Flaw;

typedef struct Codec Codec;

typedef struct {
    // NULL, or why the file cannot be decoded. The codec is closed in either case.
    const char *(*open)(Codec *codec);
    // Gives up to `count` interleaved frames, and none only at the end.
    Frame (*read)(Codec *codec, Frame count, float *frames);
    // Exact to the frame. After a failure only a new codec can read on.
    bool (*seek)(Codec *codec, Frame frame);
    void (*close)(Codec *codec);
} CodecType;

struct Codec {
    // Set before it is opened.
    const CodecType *type;
    RawFile raw;
    const char *container; // FFmpeg's name for it
    // What it took a pass through the whole file to learn, if the library needs that. Opening sets
    // it, unless it was handed over from an earlier opening of the same file.
    GBytes *index;

    void *state; // the type's own
    int channels, rate;
    Frame frames; // 0 if the file does not say
    bool is_lossy;
    Metadata metadata;
    Flaw flaw;
};

static inline void codec_note_flaw(Codec *codec, Flaw flaw)
{
    codec->flaw = MAX(codec->flaw, flaw);
}
