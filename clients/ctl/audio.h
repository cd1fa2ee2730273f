// An output's audio as it is played, as the bytes of a WAV file that has no end.
#pragma once

#include "clients/ctl/connection.h"

typedef struct {
    Connection *connection;
    Target target;
    GByteArray *bytes; // that have come; the caller takes them away
    int64_t skipped;   // frames that the server left out, since this did not keep up

    int rate, channels; // 0 until the first audio
    int faded_frames;   // of the fade that follows the start and each gap
    GError *ending;
} Audio;

// `output` is NULL for main.
bool audio_open(Audio *audio, const Target *target, const char *output, GError **error);
// Waits until there are bytes. False once no more can come in the same format.
bool audio_await(Audio *audio, GError **error);
void audio_close(Audio *audio);
