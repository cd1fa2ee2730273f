// The live inputs of a recording, in a sound file beside its score, so that a render can play them.
#pragma once

#include "daemon/base/realtime.h"
#include "protocol/error.h"

typedef struct Tape Tape;

// Never over a file that is there.
Tape *tape_create(const char *path, int rate, int channels, GError **error);
// Writes what is left. Nothing may be capturing.
void tape_close(Tape *tape);

bool tape_fits(const Tape *tape, int rate, int channels);

// For the audio thread. Frames that are never captured are silence in the file.
void tape_capture(Tape *tape, Frame first, const float *const *inputs, int frames) REALTIME;

// Has another thread write what has been captured, when that is due.
void tape_service(Tape *tape);
