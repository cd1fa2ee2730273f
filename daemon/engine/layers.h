// Ambiences and reverb zones, which share out a level by priority and weight.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/model/traits.h"

typedef struct {
    const LayerTraits *traits; // NULL while the slot is unused
    float proximity, share;
    int32_t room; // the reverb that a zone has borrowed, or NO_SLOT
    Glide weight, max_weight, gain;
} Layer;

typedef struct {
    Layer *all;
    uint16_t *order; // by group, then by falling priority
    int count;
    uint16_t *near; // in that order, those whose zones reach `place`; the rest have no share
    int near_count;
    Vec3 place;     // NaN when a zone has changed
    uint64_t epoch; // of the view that the shares are for
} Layers;

bool layers_init(Layers *layers);
void layers_clear(Layers *layers);

void layers_set_traits(Engine *engine, uint32_t slot, const LayerTraits *traits);

// Brings every share up to the engine's current view.
void layers_refresh(Engine *engine);
float layers_share(Engine *engine, uint32_t slot);
