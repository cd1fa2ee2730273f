// A sound file as its decoding library gives it, with the channels in WAV order. Its length and its
// seeks are not to be trusted: see decoder.h.
#pragma once

#include "daemon/samples/mpeg.h"

typedef struct {
    Frame start, end;
} Span;

typedef struct {
    RawFile raw;
    SF_INFO header;
    Span loop; // the file's loop points; empty if it has none

    SNDFILE *file; // at most one of these two is open
    Mpeg *mpeg;
    bool is_opening, has_vorbis_order;
} Codec;

// Reads only the header. The codec must not move, and must be closed even if this fails.
bool codec_open(Codec *codec, const char *path, GError **error);
void codec_close(Codec *codec);

bool codec_is_format(const Codec *codec, int container);
bool codec_is_vorbis(const Codec *codec);

// Gives the header a length, if it has none and one can be found without decoding.
void codec_find_length(Codec *codec);

// Returns the number of frames read, which are interleaved.
Frame codec_read(Codec *codec, Frame count, float *frames);
bool codec_seek(Codec *codec, Frame frame);
// Starts afresh from the first frame. If that fails, nothing more is read.
void codec_rewind(Codec *codec);
