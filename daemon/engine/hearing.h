// How the outputs' listeners hear one emitter: every formula of level, direction and speed.
#pragma once

#include "daemon/engine/emitters.h"
#include "daemon/engine/mixing/path.h"
#include "daemon/engine/rooms/room_hearing.h"
#include "daemon/engine/view.h"

// As one listener, or one output, hears it.
typedef struct {
    Sounding sound;
    int32_t step;
    bool is_away;       // beyond its max_distance
    bool changes_speed; // with time, or with something other than the listener's movement
    float distance;
    float open_level; // as it would be with nothing in the way
    float factors[FACTOR_COUNT];
    float dry_level; // the level of `sound` counts the rooms' too
    RoomSounding room;
} Hearing;

// As all hear it.
typedef struct {
    uint64_t audible; // a bit for each output that should mix it
    int loudest;      // of those
    bool is_away;     // for every one
    float shared_gain;
    Hearing each[OUTPUTS_MAX]; // only those of the outputs that play it are filled
} Hearings;

// In the engine's current view. `part` is one of the emitter's performance, or NULL for the whole.
void hear_part(Engine *engine, Emitter *emitter, const SoundPart *part, Hearings *hearings);

static inline void hear(Engine *engine, Emitter *emitter, Hearings *hearings)
{
    hear_part(engine, emitter, NULL, hearings);
}

// Its level where it is loudest, without what would make every new start lose to the old ones: its
// attack, a gain that is still rising, and the luck of its random gain.
float hear_prominence(Engine *engine, Emitter *emitter);

// For an emitter with no walls, rooms or air to its account, when only places have changed: brings
// the sounds of `first` and its fellows up to date. False if it must be heard in full after all.
bool hear_place(Engine *engine, Emitter *emitter, Voice *first);

// What an ambience's emitter has to say about its weight.
typedef struct {
    float limit;     // what its curves allow, or 0 once it has ended
    float remainder; // less than 1 as it stops, so that those below it come up in step
} Presence;

Presence hear_presence(Output *output, const Emitter *emitter, int layer);
