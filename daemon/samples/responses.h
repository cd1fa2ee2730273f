// Reading an impulse response from a sound file.
#pragma once

#include "daemon/dsp/convolution/response.h"

// What the scene says of one.
typedef struct {
    double most_db; // if its gain is above this, it is scaled to 0 dB
    bool is_fuma;   // even if its file does not say so
    bool is_hall;   // of a reverb, not an effect
} ResponseWishes;

// At the server's rate, and with the gain that it has at its own unless it is scaled. This is slow.
Response *response_load(const char *path, int rate, ResponseWishes wishes, GError **error);
