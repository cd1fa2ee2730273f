#include "daemon/engine/output/shares.h"

#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/engine/hearing.h"
#include "daemon/engine/state.h"

bool shares_init(Shares *shares)
{
    shares->all = memory_resident(layers_most(), sizeof(Share));
    shares->near = memory_resident(layers_most(), sizeof(uint16_t));
    for (int i = 0; shares->all && i < layers_most(); i++)
        shares->all[i].reverb = NO_SLOT;
    return shares->all && shares->near;
}

void shares_clear(Shares *shares)
{
    for (int i = layer_of_reverb(0); shares->all && i < layers_most(); i++)
        loan_free(LOAN_HALL, shares->all[i].hall);
    free(shares->all);
    free(shares->near);
}

void shares_forget(Shares *shares, uint32_t slot)
{
    shares->all[slot].share = shares->all[slot].unfaded = 0;
    shares->place.x = NAN;
}

// Gives the layer its weight as its share.
static void weigh(Output *output, int slot)
{
    Engine *engine = output->engine;
    View *view = &engine->view;
    const Layer *layer = &engine->layers.all[slot];
    const LayerTraits *traits = layer->traits;
    Share *share = &output->shares.all[slot];
    Presence presence = {1, 1};
    if (traits->emitter != NO_SLOT)
        presence = hear_presence(output, &engine->emitters.all[traits->emitter], slot);
    float weight = fminf(fminf(presence.limit, 1), glide_at(&layer->weight, view->time));
    weight = fminf(weight, glide_at(&layer->max_weight, view->time));
    if (traits->param != NO_SLOT)
        weight = fminf(weight, view_param(output, traits->param));
    share->unfaded = MAX(weight, 0) * share->proximity;
    share->share = share->unfaded * presence.remainder;
}

// Shares what is left among the layers of one priority, and returns where the next begins.
static int share_out(Output *output, int first, float *left)
{
    Shares *shares = &output->shares;
    const Layer *layers = output->engine->layers.all;
    const LayerTraits *leader = layers[shares->near[first]].traits;
    float sum = 0;
    int end = first;
    for (; end < shares->near_count; end++) {
        int slot = shares->near[end];
        if (layers[slot].traits->group != leader->group ||
            layers[slot].traits->priority != leader->priority)
            break;
        shares->all[slot].share = shares->all[slot].unfaded = 0;
        if (*left > 0)
            weigh(output, slot);
        sum += shares->all[slot].share;
    }
    for (int i = first; i < end; i++) {
        shares->all[shares->near[i]].share *= *left / MAX(1, sum);
        shares->all[shares->near[i]].unfaded *= *left / MAX(1, sum);
    }
    bool ends_group =
        end < shares->near_count && layers[shares->near[end]].traits->group != leader->group;
    *left = ends_group ? 1 : *left * (1 - MIN(1, sum));
    return end;
}

static void find_near(Output *output, Vec3 place)
{
    Shares *shares = &output->shares;
    const Layers *layers = &output->engine->layers;
    shares->place = place;
    shares->near_count = 0;
    for (int i = 0; i < layers->count; i++) {
        Share *share = &shares->all[layers->order[i]];
        share->share = share->unfaded = 0;
        share->proximity =
            zone_proximity(&layers->all[layers->order[i]].traits->zone, shares->place);
        if (share->proximity > 0)
            shares->near[shares->near_count++] = layers->order[i];
    }
    engine_charge(output->engine, layers->count / 8);
}

static void share_all(Output *output, const Listener *listener)
{
    Shares *shares = &output->shares;
    if (vec3_differ(shares->place, listener->place))
        find_near(output, listener->place);
    float left = 1;
    for (int next = 0; next < shares->near_count;)
        next = share_out(output, next, &left);
    engine_charge(output->engine, shares->near_count / 4);
}

static void share_for_several(Output *output)
{
    Shares *shares = &output->shares;
    const Layers *layers = &output->engine->layers;
    for (int i = 0; i < output->listener_count; i++) {
        share_all(output, output->listeners[i]);
        for (int j = 0; j < shares->near_count; j++) {
            Share *share = &shares->all[shares->near[j]];
            share->most = MAX(share->most, share->share);
            share->most_unfaded = MAX(share->most_unfaded, share->unfaded);
        }
    }
    shares->place.x = NAN;
    shares->near_count = 0;
    for (int i = 0; i < layers->count; i++) {
        Share *share = &shares->all[layers->order[i]];
        share->share = share->most;
        share->unfaded = share->most_unfaded;
        share->most = share->most_unfaded = 0;
        if (share->unfaded > 0)
            shares->near[shares->near_count++] = layers->order[i];
    }
}

void shares_refresh(Output *output)
{
    if (output->shares.epoch == output->engine->view.epoch)
        return;
    output->shares.epoch = output->engine->view.epoch;
    if (output->listener_count == 1)
        share_all(output, output->listeners[0]);
    else
        share_for_several(output);
}

const Share *shares_get(Output *output, uint32_t slot)
{
    shares_refresh(output);
    return &output->shares.all[slot];
}
