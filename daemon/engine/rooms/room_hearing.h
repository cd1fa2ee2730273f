// What `[acoustics]` adds to the way that a listener hears an emitter.
#pragma once

#include "daemon/engine/emitter.h"
#include "daemon/engine/output/listener.h"
#include "daemon/model/room.h"

// What the rooms are told of a voice each segment.
typedef struct {
    // The straight sound's at 1 m, with nothing in the way. At 0 the rest need not be set.
    float gain;
    float level; // of what the rooms make of it
    float near;  // metres within which a sound grows no louder, 1 at most
    float lowpass, highpass;
    float muffling; // as the response has it
    Vec3 place;     // in the world
    const Listener *listener;
    const RoomResponse *response; // lasts until the next command
} RoomSounding;

// `gain` is the emitter's before distance, cone and walls. Sets all but the filters,
// or nothing if the tracer has yet to measure it.
void hear_room(const Engine *engine, const Listener *listener, const Emitter *emitter, Vec3 place,
               float distance, float gain, RoomSounding *room);

// Takes the place of the emitter's response for the same listener.
void responses_take(Engine *engine, Emitter *emitter, LentResponse *response);
void responses_return(Engine *engine, Emitter *emitter);

void acoustics_set_traits(Engine *engine, const AcousticsTraits *traits);
