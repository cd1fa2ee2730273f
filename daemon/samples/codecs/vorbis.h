// Ogg Vorbis, through libvorbisfile.
#pragma once

#include "daemon/samples/codecs/codec.h"

extern const CodecType VORBIS_CODEC;
