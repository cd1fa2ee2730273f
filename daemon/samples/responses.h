// Reading an impulse response from a sound file.
#pragma once

#include "daemon/dsp/convolution/response.h"

// At the server's rate, and with the gain that it has at its own. This is slow.
Response *response_load(const char *path, int rate, GError **error);
