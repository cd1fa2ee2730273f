// One output's reverbs. A zone borrows a *room* while it has a share of the send, and keeps it
// until the tail has died, so walking from one zone to another cuts nothing short.
#pragma once

#include "daemon/dsp/binaural/binaural.h"
#include "daemon/dsp/convolution/hall.h"
#include "daemon/engine/engine.h"
#include "daemon/model/traits.h"

typedef struct Output Output;

enum { ROOM_COUNT = 12 };

typedef struct {
    alignas(CACHE_LINE) float send[BLOCK_MAX];
    Reverb *reverb;
    Hall *hall;     // plays in place of that, unless it is NULL
    bool owns_hall; // its zone has been lent another since
    int32_t layer;  // NO_SLOT while it is free
    RoomTraits traits;
    uint16_t bus;
    Spline input;
    Spline presence; // falls to 0 before its bus or its hall changes
    // From each channel of a hall to each of the output. A Reverb has a tail for each of the
    // latter, and uses the first row.
    Spline gains[HALL_CHANNELS_MAX][SPEAKERS_MAX];
    Binaural ears[HALL_CHANNELS_MAX];
} Room;

typedef struct {
    alignas(CACHE_LINE) float tails[SPEAKERS_MAX][BLOCK_MAX];
    Room all[ROOM_COUNT];
    int busy;
    int senders;                // paths that feed the reverbs
    float spread[SPEAKERS_MAX]; // each channel's part of a sound that comes from everywhere
} Rooms;

bool rooms_init(Output *output);
void rooms_clear(Rooms *rooms);

static inline bool rooms_take_send(const Rooms *rooms)
{
    return rooms->busy > 0 && rooms->senders > 0;
}

void rooms_set_hall(Output *output, uint32_t layer, Hall *hall);

// At a moment, when a path begins to feed them.
void rooms_wake_buses(Output *output);
void rooms_tick(Output *output);

// Clears each room's `send`.
void rooms_begin_block(Rooms *rooms, Block block);
// Feeds them those, and adds their tails to their buses.
void rooms_add_tails(Output *output, Block block);

// The frames that the longest sounding tail takes to fall by 60 dB; 0 if there is none.
Frame rooms_ring_frames(const Output *output);
