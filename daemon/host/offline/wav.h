// Writes a render as 32-bit float WAV.
#pragma once

#include "daemon/base/realtime.h"
#include "daemon/dsp/panning/layout.h"
#include "protocol/error.h"

typedef struct Wav Wav;

// `frames` is the length if that is known, else FRAME_NEVER. Anything beyond it is not written.
// `expected` is about what it will be.
Wav *wav_create(const char *path, int rate, Layout layout, int channels, Frame frames,
                Frame expected, GError **error);

// False once a write has failed; wav_close() says why.
bool wav_write(Wav *wav, const float *const *channels, int frames);

Frame wav_frames(const Wav *wav);
float wav_peak(const Wav *wav);

// Keeps the first `frames`.
bool wav_close(Wav *wav, Frame frames, GError **error);
