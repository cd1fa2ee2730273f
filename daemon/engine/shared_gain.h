// The factors of an emitter's level that it shares with others: its tags, its ambience's share and
// its buses. Each tick looks at them for every voice, so they are inline.
#pragma once

#include "daemon/engine/state.h"

static inline float tags_factor(View *view, const EmitterTraits *traits)
{
    float factor = 1;
    for (int i = 0; i < traits->tag_count; i++)
        factor *= view_dial(view, &view->tags[traits->tags[i]]);
    return factor;
}

static inline float ambience_factor(Output *output, const EmitterTraits *traits)
{
    if (traits->layer == NO_SLOT)
        return 1;
    // An ambience's own stop acts as any emitter's does, and so spares its tail.
    const Share *share = shares_get(output, traits->layer);
    return sqrtf(traits->is_ambience ? share->unfaded : share->share);
}

// Each output has a weight of its own, so that two cannot change by trading places unnoticed. Nor
// can the buses trade with the other factors, which unlike them are in the voice's own gain.
static inline float weigh_shared_gain(int output, float tags, float ambience, float buses)
{
    return tags * ambience * buses * (1 + (buses + (float)output * (float)M_SQRT2) * (float)M_1_PI);
}

// A number that changes when any of them does, on any output. It is 0 if they silence it on all.
static inline float shared_gain_of(Engine *engine, const EmitterTraits *traits)
{
    float sum = 0, tags = tags_factor(&engine->view, traits);
    FOR_EACH_BIT (index, traits->outputs) {
        Output *output = &engine->outputs[index];
        sum += weigh_shared_gain((int)index, tags, ambience_factor(output, traits),
                                 bus_view(output, traits->bus)->gain);
    }
    return sum;
}
