// What is done with an engine in one period: it plays, faded in or out, or it gives way to another.
// These are for whichever thread renders.
#pragma once

#include "daemon/host/fades/fade.h"
#include "daemon/host/jack/format.h"

typedef struct {
    Engine *engine;
    Format format;
} Deck;

// One period of a set of ports. Two sets have the same buffer for a port that is in both.
typedef struct {
    Format format;
    const float *inputs[INPUTS_MAX];
    float *outputs[CHANNELS_MAX];
} Buffers;

// Room for audio that goes to no port, or not at once.
enum { SPARE_FRAMES = 64 };
typedef struct {
    float audio[CHANNELS_MAX][SPARE_FRAMES];
    float *channels[CHANNELS_MAX];
} Spare;

void spare_init(Spare *spare);

// Renders into nothing until the engine has played up to `frame`, but no more than `most` frames.
void deck_run_unheard(const Deck *deck, Frame frame, int most, Spare *spare) REALTIME;
// Adds a period to what the buffers hold, under both fades.
void deck_add(const Deck *deck, const Buffers *buffers, int frames, Fade first, Fade second,
              Spare *spare) REALTIME;
