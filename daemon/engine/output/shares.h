// What each ambience and reverb zone gets where an output's listener is: they share out a level by
// priority and weight. With several listeners, each gets the most that it has for any.
#pragma once

#include "daemon/dsp/convolution/hall.h"
#include "daemon/engine/engine.h"

typedef struct Output Output;

typedef struct {
    float proximity, share;
    float unfaded;            // the share, leaving out what a stop has taken from it
    float most, most_unfaded; // of those two, for each of several listeners
    int32_t reverb;           // that a reverb zone has borrowed, or NO_SLOT
    Hall *hall;               // if that has a response
} Share;

typedef struct {
    Share *all;     // one for each layer
    uint16_t *near; // in the layers' order, those whose zones reach `place`; the rest have no share
    int near_count;
    Vec3 place;     // NaN when a zone has changed
    uint64_t epoch; // of the view that the shares are for
} Shares;

bool shares_init(Shares *shares);
void shares_clear(Shares *shares);

// For a layer whose traits have changed.
void shares_forget(Shares *shares, uint32_t slot);

// Brings every share up to the engine's current view.
void shares_refresh(Output *output);
const Share *shares_get(Output *output, uint32_t slot);
