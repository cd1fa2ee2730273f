// Keeps a flood round one listener, and proposes routes from it. The next flood is spread a little
// in each frame, while the last one serves.
#pragma once

#include "daemon/acoustics/routes/proposals.h"

typedef struct Scout Scout;

Scout *scout_new(Grid *grid);
void scout_free(Scout *scout);

// Call before the rest whenever the listener or the grid's level may have changed.
void scout_move(Scout *scout, Vec3 listener);
// The listener, moved off any surface that it touches.
Vec3 scout_place(const Scout *scout);
// Once for each of the tracer's frames.
void scout_advance(Scout *scout);

// How long the caller can wait.
typedef enum {
    HASTE_ROUTINE, // a sound that is playing; it can be asked about again
    HASTE_START,   // one that starts, and needs a flood that is up to date
} Haste;

// Lets a search take as long as it needs, or else only a few milliseconds of each frame.
void scout_set_patient(Scout *scout, bool is_patient);

// Differs whenever the proposals may, for a sound whose way is about that long.
uint32_t scout_generation(Scout *scout, Haste haste, double length);

// A search for the ways to one sound.
typedef struct {
    Vec3 point;
    Haste haste;
    const Route *known; // as for proposals_find()
    bool is_sealed;     // the point is shut in; a hint as well as a result
    bool is_cut_off;    // a result: the listener is shut in, without the point
} Quest;

// Routes from the listener to the point, which are clear only if the level has not changed. False
// if the search must wait for a later frame.
bool scout_propose(Scout *scout, Quest *quest, Proposals *proposals);
