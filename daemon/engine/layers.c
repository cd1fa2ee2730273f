#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"
#include "daemon/engine/hearing.h"
#include "daemon/engine/state.h"

bool layers_init(Layers *layers)
{
    int count = layer_of_reverb(KINDS[KIND_REVERB].most);
    layers->all = memory_resident(count, sizeof(Layer));
    layers->order = memory_resident(count, sizeof(uint16_t));
    layers->near = memory_resident(count, sizeof(uint16_t));
    for (int i = 0; layers->all && i < count; i++)
        layers->all[i].room = NO_SLOT;
    return layers->all && layers->order && layers->near;
}

void layers_clear(Layers *layers)
{
    for (int i = 0; i < layers->count; i++)
        g_free((void *)layers->all[layers->order[i]].traits);
    free(layers->all);
    free(layers->order);
    free(layers->near);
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
        engine->rooms.zones -= layer->traits->emitter == NO_SLOT;
    }
    engine_return_loan(engine, layer->traits);
    layer->traits = traits;
    layer->share = 0;
    layers->place.x = NAN;
    if (traits) {
        uint16_t *place = place_of(layers, slot);
        memmove(place + 1, place, (layers->order + layers->count++ - place) * sizeof *place);
        *place = slot;
        engine->rooms.zones += traits->emitter == NO_SLOT;
    }
}

static float weight_of(Engine *engine, const Layer *layer)
{
    View *view = &engine->view;
    const LayerTraits *traits = layer->traits;
    float presence = layer->proximity, weight = 1;
    if (traits->emitter != NO_SLOT)
        presence *= hear_presence(engine, &engine->emitters.all[traits->emitter],
                                  (int)(layer - engine->layers.all), &weight);
    weight = fminf(weight, glide_at(&layer->weight, view->time));
    weight = fminf(weight, glide_at(&layer->max_weight, view->time));
    if (traits->param != NO_SLOT)
        weight = fminf(weight, view_dial(view, &view->params[traits->param]));
    return MAX(weight, 0) * presence;
}

// Shares what is left among the layers of one priority, and returns where the next begins.
static int share_out(Engine *engine, int first, float *left)
{
    Layers *layers = &engine->layers;
    const LayerTraits *leader = layers->all[layers->near[first]].traits;
    float sum = 0;
    int end = first;
    for (; end < layers->near_count; end++) {
        Layer *layer = &layers->all[layers->near[end]];
        if (layer->traits->group != leader->group || layer->traits->priority != leader->priority)
            break;
        layer->share = *left > 0 ? weight_of(engine, layer) : 0;
        sum += layer->share;
    }
    for (int i = first; i < end && sum > 0; i++)
        layers->all[layers->near[i]].share *= *left / MAX(1, sum);
    bool ends_group =
        end < layers->near_count && layers->all[layers->near[end]].traits->group != leader->group;
    *left = ends_group ? 1 : *left * (1 - MIN(1, sum));
    return end;
}

static void find_near(Engine *engine, Vec3 place)
{
    Layers *layers = &engine->layers;
    layers->place = place;
    layers->near_count = 0;
    for (int i = 0; i < layers->count; i++) {
        Layer *layer = &layers->all[layers->order[i]];
        layer->share = 0;
        layer->proximity = zone_proximity(&layer->traits->zone, place);
        if (layer->proximity > 0)
            layers->near[layers->near_count++] = layers->order[i];
    }
    engine_charge(engine, layers->count / 8);
}

void layers_refresh(Engine *engine)
{
    if (engine->layers.epoch == engine->view.epoch)
        return;
    engine->layers.epoch = engine->view.epoch;
    if (vec3_differ(engine->layers.place, engine->view.listener.place))
        find_near(engine, engine->view.listener.place);
    float left = 1;
    for (int next = 0; next < engine->layers.near_count;)
        next = share_out(engine, next, &left);
    engine_charge(engine, engine->layers.near_count / 4);
}

float layers_share(Engine *engine, uint32_t slot)
{
    layers_refresh(engine);
    return engine->layers.all[slot].share;
}
