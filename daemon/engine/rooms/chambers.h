// Chambers: the few reverbs that all of an output's sounds share. Each plays the sounds whose tails
// are alike, and follows the loudest of them.
#pragma once

#include "daemon/dsp/binaural/binaural.h"
#include "daemon/dsp/effects/reverb.h"
#include "daemon/dsp/effects/splice.h"
#include "daemon/engine/output/listener.h"
#include "daemon/model/room.h"

typedef struct Output Output;

enum { CHAMBERS = 8, NO_CHAMBER = -1 };

typedef struct {
    alignas(CACHE_LINE) float send[BLOCK_MAX];
    Reverb *reverb;
    ReverbSettings settings;  // they follow `tail` in steps, since a change has a cost
    const Listener *listener; // NULL while it is free
    Tail tail;
    Vec3 place;   // where the listener was when that was so
    float power;  // that it has been sent, dying away as its tail does
    float wished; // in this segment, by voices whose tails add up to `wishes`, each by its power
    Tail wishes;
    Spline around[SPEAKERS_MAX];  // of the tail of each channel
    Spline towards[SPEAKERS_MAX]; // of one more, which comes from its bearing
    Binaural ears;
    Splice splice;
} Chamber;

typedef struct {
    Chamber all[CHAMBERS];
} Chambers;

bool chambers_init(Chambers *chambers, const EngineConfig *config);
void chambers_clear(Chambers *chambers);

// The chamber for a sound of that power, which is now in `present` or NO_CHAMBER.
int chambers_choose(Output *output, Chambers *chambers, const Listener *listener, const Tail *tail,
                    float power, int present);
// Each segment, for each sound that it plays.
void chamber_wish(Chamber *chamber, const Tail *tail, float power);

// After those. False if all are free.
bool chambers_tick(Output *output, Chambers *chambers);
void chambers_drop_tails(Chambers *chambers);
void chambers_take_tails(Output *output, Output *from);

// Plays their `send`, and adds the tails to the output's channels.
void chambers_run(Output *output, Chambers *chambers, float *const *to, Block block);

// The seconds that the longest sounding tail takes to fall by 60 dB.
float chambers_ring_seconds(const Chambers *chambers);
