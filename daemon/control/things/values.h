// A thing's values: what a message set, else its section's, else its sound's, else the default.
#pragma once

#include "daemon/control/things/things.h"

// These give NULL if there is no such setting: of the first two sources, of three, and of all.
const Setting *thing_own(const Thing *thing, KeyId key);
const Setting *thing_given(const Thing *thing, KeyId key);
const Setting *thing_get(const Thing *thing, KeyId key);
// The setting of a key's family that holds, such as its zone.
const Setting *thing_family(const Thing *thing, KeyId family);

// One of a key's numbers, a default distance being scaled to the world. 0 if it has none.
double thing_number_at(const Thing *thing, KeyId key, int index);
#define thing_number(thing, key) thing_number_at(thing, key, 0)
// For KEY_POSITION it is where the thing is now, whichever key has put it there.
Vec3 thing_point(const Thing *thing, KeyId key);
// Whether it is an emitter with a position of any kind, or a shape.
bool thing_is_placed(const Thing *thing);
// The distance that 1 stands for in what ADM-OSC says of it.
double thing_adm_scale(const Thing *thing);
// A number drawn evenly from a MIN MAX key's range.
double thing_draw(const Thing *thing, KeyId key);

Thing *thing_default_bus(const Thing *player);
// A new setting that would leave the key as it is now. NULL if it has no value at all.
Setting *thing_present_value(const Thing *thing, KeyId key);

// These only change what is remembered. See properties.h for the rest.
void thing_bind(Thing *thing, const Section *section);
void thing_store(Thing *thing, const Setting *setting);
void thing_store_numbers(Thing *thing, KeyId key, const double *numbers, int count);
// Goes back to what its section says, for the key's family.
void thing_forget(Thing *thing, KeyId key);
