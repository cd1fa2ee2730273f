// Stands in for FFmpeg, in a build without it.

#include "daemon/samples/codecs/ffmpeg.h"

static const char *refuse_file(Codec *codec)
{
    (void)codec;
    return "this earfield was built without FFmpeg";
}

static void close_nothing(Codec *codec)
{
    (void)codec;
}

const CodecType FFMPEG_CODEC = {.open = refuse_file, .close = close_nothing};
