// --record: each message that applies, as a score line with the time of its frame.
#pragma once

#include "daemon/host/files/tape.h"
#include "protocol/osc/message.h"

typedef struct Recorder Recorder;

enum { RECORDING_PART_BYTES = 64 << 20 };

// If the file exists, the recording takes the next free number, as in show-2.score. Past
// `part_bytes` it goes on in a new file.
Recorder *recorder_open(const char *path, int64_t part_bytes, GError **error);
// Writes what is left.
void recorder_close(Recorder *recorder);

void recorder_add(Recorder *recorder, double seconds, const Message *message);
// A reload, with the text that the scene had until then.
void recorder_add_edit(Recorder *recorder, double seconds, const char *address,
                       const char *old_text);
// Notes the rate at which the lines from here on were played.
void recorder_note_rate(Recorder *recorder, int rate);

// Where live inputs of this format go, or NULL after logging why they cannot.
Tape *recorder_tape(Recorder *recorder, int rate, int inputs);

// Has another thread write what has gathered, when that is due.
void recorder_service(Recorder *recorder);
