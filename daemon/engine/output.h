// From the master bus to the speakers: the test signal, each speaker's trim, and the limiter.
#pragma once

#include "daemon/dsp/effects/limiter.h"
#include "daemon/dsp/effects/trim.h"
#include "daemon/dsp/kernels/spline.h"
#include "daemon/engine/engine.h"

typedef struct {
    Glide gain;
    double delay;
    Frame test_end;
    Spline test_gain;
} Speaker;

// Blocks are whole quanta. A period that is not takes its frames from here.
typedef struct {
    alignas(CACHE_LINE) float outputs[SPEAKERS_MAX][QUANTUM];
    float inputs[INPUTS_MAX][QUANTUM];
    int left;
} Carry;

typedef struct {
    alignas(CACHE_LINE) float noise[BLOCK_MAX];
    Carry carry;
    Speaker speakers[2 * SPEAKERS_MAX]; // those of a rig that is not in use follow the channels
    bool is_testing;
    uint32_t seed;
    float pink[3];
    Trim *trim;
    Limiter *limiter;
} Output;

bool output_init(Output *output, const EngineConfig *config);
void output_clear(Output *output);

void output_tick(Engine *engine);
void output_finish(Engine *engine, float *const *channels, Block block);
