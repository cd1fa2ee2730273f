// What the geometry does to one sound, for one listener.
//
// The part that comes through walls and the part that comes round them are one signal, which has
// the sum of their powers in each band. So the two can neither comb nor cancel.
#pragma once

#include "daemon/base/realtime.h"
#include "daemon/dsp/effects/shelves.h"

// Zeros do nothing.
typedef struct {
    float db; // at 1 kHz, against the same sound in the open
    Tilt tilt;
    float octaves;  // of the cut-off
    float filtered; // the share of the gain that the walls' low-pass would take at 1 kHz, and that
                    // one does not
    // The rest are each multiplied by the share of the sound that comes round.
    float extra;        // how much longer than straight the way round is
    float arrival[3];   // the direction of its last leg, from the listener
    float departure[3]; // and of its first, from the sound
} Shade;

// A shade on its way to another, whose directions may partly cancel.
typedef struct {
    Shade shade;
    float share; // of the sound that comes round
} Shading;

typedef enum {
    SHADE_AT_ONCE,
    SHADE_FOLLOWING,
    SHADE_SWITCHING, // from one way round to another
} ShadePace;

typedef struct {
    Shading from, to;
    Frame start, end;
} ShadeGlide;

// Lent to an emitter as zeros, and the engine's to fill.
typedef struct {
    int count;
    uint64_t near;     // a bit for each listener that had it in range, when it was last heard
    ShadeGlide each[]; // by listener
} Shades;
