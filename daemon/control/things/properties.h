// What follows when a value changes, whether by a message, an edit or a reset.
#pragma once

#include "daemon/control/things/batch.h"
#include "daemon/control/things/values.h"

// The last glide of a key, in the engine's units.
typedef struct {
    KeyId key;
    Glide glide;
} KeyGlide;

// What a message does.
void property_set(Thing *thing, const Setting *setting);

// Call before a value changes by other means, so that a glide can start from the old one.
void property_pin(Thing *thing, KeyId key);
// Call after. Only some keys glide; the rest ignore the pace.
void property_apply(Thing *thing, KeyId key, Pace pace);
// Whether a player takes its sound's value of the key.
bool property_is_inherited(const Thing *player, KeyId key);

// Gives the engine all of a thing, each glide under way from where it has got to.
void properties_send_all(Thing *thing);
// Has its glides stand still for a pause, or go on.
void properties_hold(Thing *thing, bool is_held);
// Sets a thing going from its section alone.
void thing_start(Thing *thing);

// NULL for a key that does not glide.
const GlideRow *property_glide_row(const KindRow *row, KeyId key);
// NULL if the key has never glided.
Glide *property_glide(const Thing *thing, KeyId key);
// Its value now, part-way through a glide too.
double property_value(const Thing *thing, KeyId key);
// Starts a move, here and in the engine.
void property_move(Thing *thing, KeyId key, Move move);
// The same from `from`, in the engine's units, to the value that the key has.
void property_move_from(Thing *thing, KeyId key, float from, Move move);

// A GlideRow's `send`, for a key whose glide is part of the thing's traits.
void property_send_in_traits(Thing *thing, Move move);
// That glide, in the engine's units.
Glide property_as_glide(const Thing *thing, KeyId key);

// The keys of the members that are set, such as send/hall; NULL if there are none. `with_gliding`
// adds those that are set no longer, but still on their way to the default.
GArray *property_members(const Thing *thing, bool with_gliding);
