// The one validator: atoms in, a typed value out, whether they came by OSC or from a scene.
#pragma once

#include "protocol/schema/setting.h"

// Takes a value from the front of the atoms, and moves `*atoms` past it.
Setting *setting_take(KeyId key, const Atom **atoms, const Atom *end, ValueSource source,
                      GError **error);

// Makes a setting of all the atoms: a value, and then its timing.
Setting *setting_parse(KeyId key, const Atom *atoms, int count, ValueSource source, GError **error);

// The key's default, or NULL if it has none.
const Setting *setting_default(KeyId key);
