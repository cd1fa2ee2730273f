#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"
#include "daemon/engine/state.h"

bool layers_init(Layers *layers)
{
    layers->all = memory_resident(layers_most(), sizeof(Layer));
    layers->order = memory_resident(layers_most(), sizeof(uint16_t));
    return layers->all && layers->order;
}

void layers_clear(Layers *layers)
{
    for (int i = 0; i < layers->count; i++)
        g_free((void *)layers->all[layers->order[i]].traits);
    free(layers->all);
    free(layers->order);
}

static bool comes_before(const Layers *layers, uint32_t first, uint32_t second)
{
    const LayerTraits *a = layers->all[first].traits, *b = layers->all[second].traits;
    if (a->group != b->group)
        return a->group < b->group;
    return a->priority != b->priority ? a->priority > b->priority : first < second;
}

// Where the slot stands in the order, or would.
static uint16_t *place_of(const Layers *layers, uint32_t slot)
{
    int low = 0, high = layers->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (comes_before(layers, layers->order[middle], slot))
            low = middle + 1;
        else
            high = middle;
    }
    return layers->order + low;
}

void layers_set_traits(Engine *engine, uint32_t slot, const LayerTraits *traits)
{
    Layers *layers = &engine->layers;
    Layer *layer = &layers->all[slot];
    if (layer->traits) {
        uint16_t *place = place_of(layers, slot);
        memmove(place, place + 1, (layers->order + --layers->count - place) * sizeof *place);
        layers->reverbs -= layer->traits->emitter == NO_SLOT;
    }
    engine_return_loan(engine, LOAN_LAYER, layer->traits);
    layer->traits = traits;
    FOR_EACH_OUTPUT (output, engine)
        shares_forget(&output->shares, slot);
    if (traits) {
        uint16_t *place = place_of(layers, slot);
        memmove(place + 1, place, (layers->order + layers->count++ - place) * sizeof *place);
        *place = slot;
        layers->reverbs += traits->emitter == NO_SLOT;
    }
}
