// Fills the pages that the audio thread asks for, the most urgent first, and drops those that it
// has stopped wanting. Every sample that is asked for must be part of a SoundFile.
//
// All its times are on the audio thread's clock. While that stands still, nothing is dropped.
#pragma once

#include "daemon/samples/sound_file.h"

typedef struct Streamer Streamer;

// NULL if there is no memory.
Streamer *streamer_new(int rate, Frame origin);
void streamer_free(Streamer *streamer);

StreamLink *streamer_link(Streamer *streamer);

// Holds on to the file of a streamed sample that has a user, for as long as it has one.
void streamer_expect(Streamer *streamer, SoundFile *sound_file);

// Either start its threads, or call streamer_step() to do their work.
void streamer_start(Streamer *streamer);
void streamer_step(Streamer *streamer);

// The bytes in pages.
size_t streamer_memory(const Streamer *streamer);
