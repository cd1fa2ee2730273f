// Which buses an output carries. All buses are mixed whatever it carries, so that a stem is ducked
// and fed just as the whole mix is; it then takes its own from among them.
#pragma once

#include "daemon/dsp/effects/delay_line.h"
#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/spline.h"
#include "daemon/model/traits.h"

typedef struct Output Output;

typedef struct {
    bool is_chosen[BUSES_MAX];
    Spline gains[BUSES_MAX]; // with which each bus is taken; they crossfade when the choice changes
    bool is_whole;           // it takes master alone, which needs no work
    float *audio, *channels[SPEAKERS_MAX + 1]; // its sum, and one spare
    // Where plug-ins have latency, each bus waits until it is as late as master.
    DelayLine *line;
    Lag lags[BUSES_MAX];
} Stem;

bool stem_init(Output *output);
void stem_clear(Stem *stem);

void stem_choose(Output *output, const uint16_t *buses, int count);
// Whether the bus is one of those, or lies under one.
bool stem_carries(const Output *output, int bus);

void stem_tick(Output *output);
// Once the buses have been mixed. Returns the channels that go to the speakers.
float *const *stem_run(Output *output, float *const *master, Block block);
