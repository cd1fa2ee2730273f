// The live inputs of a recording, in sound files beside its score, so that a render can play them.
// A file's channels cannot change, so inputs that are added later get a file of their own.
#pragma once

#include "daemon/base/realtime.h"
#include "protocol/error.h"

typedef struct Tape Tape;

// Has `*tape`, which may be NULL, take at least that many inputs, even while it is capturing.
// It never writes over a file that is there.
bool tape_widen(Tape **tape, const char *score_path, int rate, int inputs, GError **error);
// Writes what is left. Nothing may be capturing.
void tape_close(Tape *tape);

int tape_rate(const Tape *tape);

// These two take NULL too.

// For the audio thread. Frames and inputs that are never captured are silence in the files.
void tape_capture(Tape *tape, Frame first, const float *const *inputs, int count,
                  int frames) REALTIME;
// Has another thread write what has been captured, when that is due.
void tape_service(Tape *tape);
