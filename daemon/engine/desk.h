// How the buses and effects are set. All outputs share this; each mixes with buses of its own.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/model/traits.h"

typedef struct {
    const BusTraits *traits;
    Glide gain, pitch, lowpass, highpass;
} BusSettings;

typedef struct {
    BusSettings *buses;
    int bus_count;
    const EffectTraits **effects; // NULL while a slot is unused
} Desk;

bool desk_init(Desk *desk);
void desk_clear(Desk *desk);

void desk_set_bus(Engine *engine, uint32_t slot, const BusTraits *traits);
void desk_set_effect(Engine *engine, uint32_t slot, const EffectTraits *traits);
