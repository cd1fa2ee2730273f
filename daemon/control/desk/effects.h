// An effect's values, and the making of its instances.
#pragma once

#include "daemon/control/things/things.h"
#include "daemon/scene/rack.h"

typedef struct {
    Thing thing;
    uint32_t failed_edition; // of which no instance could be made, or 0
    bool is_reserving;       // see reserves.h
} EffectThing;

// NULL if its plug-in or its response could not be loaded.
const Blueprint *effect_blueprint(const Thing *effect);

// Where a key that glides is bound, in its own units.
double effect_value(const Thing *effect, KeyId key);

// Refuses a key that its type lacks, or a port that its plug-in does. `member` is the latter's
// name.
bool effect_check_key(const Thing *effect, KeyId key, const char *member, GError **error);

// Tells the client whose message led to it.
void effect_refuse(const Thing *effect, const GError *error);

// Sees that the rack has an instance for rack_take(), if one can be made. False if that takes
// time: `*is_waiting` is then true until it is done, when `user` is marked dirty.
bool effect_stock(Thing *effect, int channels, Thing *user, bool *is_waiting);
