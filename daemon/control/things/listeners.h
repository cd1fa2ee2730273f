// Where each listener is, and which of them an output or a player is for.
#pragma once

#include "daemon/control/things/things.h"
#include "daemon/model/traits.h"

Thing *listener_main(const Tree *tree);

// Its KEY_POSITION, KEY_FORWARD or KEY_UP, whichever keys have set that.
Vec3 listener_point(const Thing *listener, KeyId key);
// What distance, zones and walls are measured from: its focus, or else its position.
Vec3 listener_place(const Thing *listener);
// `previous` settles what forward and up leave open.
Basis listener_facing(const Thing *listener, const Basis *previous);

// Fills `listeners`, and returns how many there are: at least one.
int output_listeners(const Thing *output, Thing *listeners[LISTENERS_MAX]);
// The first of those.
Thing *output_listener(const Thing *output);
// Its number in the engine. `output` may be NULL, or have left the scene, and then it is main's.
int output_index(const Thing *output);

// Which outputs play a player, a scatter's sounds or a reverb, and on which speakers.
typedef struct {
    uint64_t outputs;    // a bit for each
    uint64_t restricted; // and for each of them on which it keeps to `speakers`
    ChannelSet speakers;
    int lead; // main if that is among them, else the first that was named
} Audience;

Audience audience_of(const Thing *thing);
// The first listener of its lead.
Thing *audience_listener(const Thing *thing);
// Its `channels`, else its `speakers`, else NULL.
const Setting *audience_speakers(const Thing *thing);
