// Reads a recording's live inputs. Channels that its files lack, and all after their ends, are
// silence.
#pragma once

#include "daemon/base/realtime.h"
#include "protocol/error.h"

typedef struct Playback Playback;

Playback *playback_open(const char *score_path, int rate, GError **error);
void playback_close(Playback *playback);
Frame playback_frames(const Playback *playback);
void playback_read(Playback *playback, float *const *inputs, int channels, int frames);
