// From an output's master bus to its speakers: the crossover, the test signal, each speaker's
// effects and trim, the limiter and the meters.
#pragma once

#include "daemon/dsp/effects/crossover.h"
#include "daemon/dsp/effects/delay_line.h"
#include "daemon/dsp/effects/limiter.h"
#include "daemon/dsp/effects/trim.h"
#include "daemon/dsp/meters/meter.h"
#include "daemon/engine/engine.h"
#include "daemon/engine/output/chain.h"

typedef struct {
    Glide gain;
    double delay;
    bool is_muted;
    float peak, meter; // the former so far in this segment
    Frame test_end;
    Spline test_gain;
    Lag lag; // by which it waits for the speaker whose effects are latest
    Chain chain;
} Speaker;

typedef struct {
    alignas(CACHE_LINE) float noise[BLOCK_MAX];
    Speaker all[2 * SPEAKERS_MAX]; // those of a rig that is not in use follow the channels
    bool is_testing;
    uint32_t seed;
    float pink[3];
    int latency;     // of their effects
    DelayLine *line; // NULL unless one may be late
    Glide gain;      // the output's own, which multiplies each speaker's
    Glide crossover_hz;
    Crossover *crossover;
    float meter_fall; // in a segment
    Trim *trim;
    Limiter *limiter;
    Meter *meter; // NULL while it is off
} Speakers;

bool speakers_init(Output *output);
void speakers_clear(Speakers *speakers);

static inline void speaker_trim(Speaker *speaker, double delay, bool is_muted)
{
    speaker->delay = delay;
    speaker->is_muted = is_muted;
}

void speakers_tick(Output *output);
void speakers_run(Output *output, float *const *channels, Block block);
