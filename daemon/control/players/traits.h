// What the engine borrows for a player, a layer or a bus, built from its values. Names become slots
// here.
#pragma once

#include "daemon/control/players/players.h"
#include "daemon/model/traits.h"

void traits_lend_player(Player *player);
// For an ambience or a reverb. `emitter` is the former's, or NO_SLOT.
void traits_lend_layer(Thing *thing, uint32_t layer, int32_t emitter);

CurveList traits_curves(const Thing *thing);
Rolloff traits_rolloff(const Thing *thing);
// The bus that a player or a scatter plays into, and the one that a bus feeds or NULL.
Thing *traits_bus(const Thing *player);
Thing *traits_parent(const Thing *bus);
// Whether the bus of a player or a scatter is paused, or one above that.
static inline bool traits_bus_is_paused(const Thing *player)
{
    return traits_bus(player)->is_held;
}
