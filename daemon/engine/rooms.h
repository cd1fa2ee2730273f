// The reverbs. A zone borrows one while it has a share of the send, and keeps it until the tail
// has died, so walking from one zone to another cuts nothing short.
#pragma once

#include "daemon/dsp/effects/reverb.h"
#include "daemon/dsp/kernels/spline.h"
#include "daemon/engine/engine.h"

enum { ROOM_COUNT = 12 };

typedef struct {
    Reverb *reverb;
    int32_t layer; // NO_SLOT while it is free
    ReverbSettings settings;
    Spline input;
} Room;

typedef struct {
    alignas(CACHE_LINE) float tails[REVERB_OUTPUTS][BLOCK_MAX];
    float input[BLOCK_MAX];
    Room all[ROOM_COUNT];
    int zones, busy;
    int hush_ticks;             // until the tails, now fading out, are dropped
    Spline gain;                // of the return
    float spread[SPEAKERS_MAX]; // each output's part of a sound that comes from everywhere
} Rooms;

bool rooms_init(Rooms *rooms, const EngineConfig *config);
void rooms_clear(Rooms *rooms);

static inline bool rooms_take_send(const Rooms *rooms)
{
    return rooms->busy > 0;
}

void rooms_hush(Rooms *rooms);
bool rooms_are_idle(const Rooms *rooms);
void rooms_tick(Engine *engine);

// Feeds them the send, which follows the outputs in `channels`, and adds their tails to those.
void rooms_add_tails(Engine *engine, float *const *channels, Block block);
