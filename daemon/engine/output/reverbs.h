// One output's reverbs. A zone borrows one while it has a share of the send, and keeps it
// until the tail has died, so walking from one zone to another cuts nothing short.
#pragma once

#include "daemon/dsp/binaural/binaural.h"
#include "daemon/dsp/convolution/hall.h"
#include "daemon/dsp/effects/splice.h"
#include "daemon/engine/engine.h"
#include "daemon/model/traits.h"

typedef struct Output Output;

typedef struct {
    alignas(CACHE_LINE) float send[BLOCK_MAX];
    Reverb *network;
    Hall *hall;     // plays in place of that, unless it is NULL
    bool owns_hall; // its zone has been lent another since
    int32_t layer;  // NO_SLOT while it is free
    ReverbTraits traits;
    uint16_t bus;
    Spline input;
    Spline presence; // falls to 0 before its bus or its hall changes
    // From each channel of a hall to each of the output. A Reverb has a tail for each of the
    // latter, and uses the first row.
    Spline *gains[HALL_CHANNELS_MAX];
    Binaural *ears[HALL_CHANNELS_MAX]; // on headphones
    Splice splice;
} ZoneReverb;

typedef struct {
    alignas(CACHE_LINE) float tails[SPEAKERS_MAX][BLOCK_MAX];
    ZoneReverb all[REVERBS_SOUNDING_MAX];
    int count; // of those that have been lent a network
    int busy;
    int senders;                // paths that feed the reverbs
    float spread[SPEAKERS_MAX]; // each channel's part of a sound that comes from everywhere
    Spline *gains;              // these hold every reverb's rows, no longer than this output needs
    char *ears;
} Reverbs;

bool reverbs_init(Output *output);
void reverbs_add_network(Reverbs *reverbs, Reverb *network);
void reverbs_clear(Reverbs *reverbs);

static inline bool reverbs_take_send(const Reverbs *reverbs)
{
    return reverbs->busy > 0 && reverbs->senders > 0;
}

void reverbs_set_hall(Output *output, uint32_t layer, Hall *hall);

// See engine_take_tails(). False if it took none.
bool reverbs_take_tails(Output *output, Output *from);

// At a moment, when a path begins to feed them.
void reverbs_wake_buses(Output *output);
void reverbs_tick(Output *output);

// Clears each reverb's `send`.
void reverbs_begin_block(Reverbs *reverbs, Block block);
// Feeds them those, and adds their tails to their buses.
void reverbs_add_tails(Output *output, Block block);

// The frames that the longest sounding tail takes to fall by 60 dB; 0 if there is none.
Frame reverbs_ring_frames(const Output *output);
