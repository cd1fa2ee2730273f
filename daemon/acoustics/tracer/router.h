// The routes of every listener, over one grid. Two threads may call these functions, and take
// turns.
#pragma once

#include "daemon/acoustics/routes/passage.h"
#include "protocol/schema/schema.h"

enum { TRACKS_MAX = 4096 }; // for each listener; past that, a sound's routes are not kept

typedef struct Router Router;

Router *router_new(void);
void router_free(Router *router);

// What a measurement is of.
typedef struct {
    const Level *level;
    int listener;
    Vec3 place;
    uint64_t stamp; // a later question has a higher one, and an earlier does not undo it
    Haste haste;
    bool is_patient;
} Outlook;

// Once for each of a listener's frames.
void router_advance(Router *router, const Outlook *outlook);
// False if there is nothing new to say, which is never so for HASTE_START.
bool router_measure(Router *router, const Outlook *outlook, const TraceSource *source,
                    Passage *passage);
// A copy of the way round that was last found, or NULL.
Route *router_copy_route(Router *router, int listener, uint32_t slot, uint32_t generation);
void router_forget(Router *router, int listener);
