// WAV, AIFF, CAF and their kin, through libsndfile.
#pragma once

#include "daemon/samples/codecs/codec.h"

extern const CodecType PCM_CODEC;
