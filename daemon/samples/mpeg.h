// MPEG audio, through libmpg123. libsndfile decodes it with the same library, but guesses the
// length of a file that does not state one, and stops at its guess.
#pragma once

#include <sndfile.h>

#include "daemon/base/realtime.h"
#include "daemon/samples/raw_file.h"

typedef struct mpg123_handle_struct Mpeg;

// NULL if it is not MPEG audio. A length that is not stated is SF_COUNT_MAX, as in libsndfile.
Mpeg *mpeg_open(RawFile *file, SF_INFO *header);
void mpeg_close(Mpeg *mpeg);

// Reads through the file without decoding it. SF_COUNT_MAX if that fails.
Frame mpeg_count_frames(Mpeg *mpeg);
// Returns the samples read, which are interleaved.
size_t mpeg_read(Mpeg *mpeg, float *samples, size_t count);
bool mpeg_seek(Mpeg *mpeg, Frame frame);
