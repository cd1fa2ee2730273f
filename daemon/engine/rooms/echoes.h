// Where an output's first reflections wait until they are due.
//
// They are kept in one or two channels if that is all that the output has, and else as a
// first-order field, so that their cost does not grow with the speakers. A surface that favours
// lows or highs adds the difference to a ring for that band, which is filtered once for all.
#pragma once

#include "daemon/base/bands.h"
#include "daemon/dsp/binaural/binaural.h"
#include "daemon/dsp/effects/lowpass.h"
#include "daemon/dsp/kernels/echo.h"
#include "daemon/engine/output/listener.h"

typedef struct Output Output;

typedef struct {
    alignas(CACHE_LINE) float rows[BANDS][ECHO_CHANNELS_MAX][BLOCK_MAX];
    const EchoKernels *kernels;
    float *memory;
    EchoRing rings[BANDS];
    int pending[BANDS]; // frames from the start of this segment, after which a ring is empty
    int settling;       // frames
    float longest;      // delay, in frames
    Lowpass lows[ECHO_CHANNELS_MAX];
    Highpass highs[ECHO_CHANNELS_MAX];
    Spline gains[ECHO_CHANNELS_MAX][SPEAKERS_MAX];
    Binaural ears[ECHO_CHANNELS_MAX];
} Echoes;

bool echoes_init(Echoes *echoes, const Output *output);
void echoes_clear(Echoes *echoes);

// The gain in each of the rings' channels, for a unit vector in the world's axes.
void echoes_pan(const Echoes *echoes, const Output *output, const Listener *listener, Vec3 way,
                float gains[ECHO_CHANNELS_MAX]);

void echoes_add(Echoes *echoes, int band, const Echo *echo, const float *in, Block block);
// Adds what is due to the output's channels.
void echoes_run(Echoes *echoes, const Output *output, float *const *to, Block block);
void echoes_drop(Echoes *echoes);

// The frames until the last has been played.
static inline int echoes_pending(const Echoes *echoes)
{
    return echoes->pending[BAND_MID];
}
