// Layers: ambiences and reverb zones, as they are set. Each output works out their shares.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/model/traits.h"

typedef struct {
    const LayerTraits *traits; // NULL while the slot is unused
    Glide weight, max_weight, gain;
} Layer;

typedef struct {
    Layer *all;
    uint16_t *order; // by group, then by falling priority
    int count, reverbs;
} Layers;

static inline int layers_most(void)
{
    return layer_of_reverb(KINDS[KIND_REVERB].most);
}

bool layers_init(Layers *layers);
void layers_clear(Layers *layers);

void layers_set_traits(Engine *engine, uint32_t slot, const LayerTraits *traits);
