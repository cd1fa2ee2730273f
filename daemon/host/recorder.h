// --record: each message that applies, as a score line with the time of its frame.
#pragma once

#include "protocol/error.h"
#include "protocol/message.h"

typedef struct Recorder Recorder;

// If the file exists, the recording takes the next free number, as in show-2.score.
Recorder *recorder_open(const char *path, GError **error);
// Writes what is left.
void recorder_close(Recorder *recorder);

void recorder_add(Recorder *recorder, double seconds, const Message *message);
// Notes the rate at which the lines from here on were played.
void recorder_note_rate(Recorder *recorder, int rate);

// Has another thread write what has gathered, when that is due.
void recorder_service(Recorder *recorder);
