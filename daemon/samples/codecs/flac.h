// FLAC, through libFLAC.
#pragma once

#include "daemon/samples/codecs/codec.h"

extern const CodecType FLAC_CODEC;
