// The formats that FFmpeg's libraries decode. In a build without them, it refuses every file.
#pragma once

#include "daemon/samples/codecs/codec.h"

extern const CodecType FFMPEG_CODEC;
