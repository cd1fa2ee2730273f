// Fills the pages that the audio thread asks for, the most urgent first, and drops those that it
// has stopped wanting. Every sample that is asked for must be part of a SoundFile.
//
// All its times are on the audio thread's clock. While that stands still, nothing is dropped.
#pragma once

#include "daemon/model/sample.h"

enum { STREAM_FILES_MAX = 256 }; // open at once; more can stream, at the cost of reopening

typedef struct Streamer Streamer;

// NULL if there is no memory.
Streamer *streamer_new(int rate, Frame origin);
void streamer_free(Streamer *streamer);

StreamLink *streamer_link(Streamer *streamer);

// Either start its threads, or call streamer_step() to do their work.
void streamer_start(Streamer *streamer);
void streamer_step(Streamer *streamer);

// The bytes in pages.
size_t streamer_memory(const Streamer *streamer);
