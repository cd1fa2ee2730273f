// How an engine takes over from another that is in step with it, live and in a render. It runs
// unheard until its voices have faded in, takes the old one's tails, and is then faded to.
//
// In each period the host renders the old engine and then the new, which it gives crossfade_next()
// and the old one the opposite. Then it calls crossfade_advance().
#pragma once

#include "daemon/host/fades/fade.h"

typedef struct {
    Engine *old, *new;
    int rate;
    Frame warm_up_began;
    int tails_taken; // by how many of the new engine's outputs
    float crossed;   // it is over at 1
} Crossfade;

Crossfade crossfade_new(Engine *old, Engine *new, int rate);
// The new engine's fade, for the period that it has yet to render.
Fade crossfade_next(const Crossfade *crossfade, bool may_begin) REALTIME;
void crossfade_advance(Crossfade *crossfade, Fade next, int frames) REALTIME;

// Leaves the new engine fit to play alone, even if the crossfade is cut short.
void crossfade_end(Crossfade *crossfade) REALTIME;
