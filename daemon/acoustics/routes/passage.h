// All that is kept about how one sound reaches one listener. Two ways round are kept, so that the
// second is ready when they tie.
#pragma once

#include "daemon/acoustics/routes/scout.h"
#include "daemon/acoustics/routes/way.h"
#include "daemon/acoustics/trace.h"

// It begins as zeros.
typedef struct {
    Way direct; // while the sound is in sight
    Way best, rival;
    // As of the last measurement.
    Vec3 listener, source;
    float size;
    uint64_t version;
    int walls; // on the straight line
    // Of the last look along the straight line.
    Vec3 line[2];
    Occlusion through;
    // And of the last search.
    Vec3 searched;
    uint32_t generation;
    bool is_sealed;
    // And of the last that weighed every way.
    Vec3 first_corner; // of the best
    uint64_t flood_version;
    // How far the ends may yet move before detours are tried again, as there were none.
    double detour_wait;
    bool is_touching; // the sound lies on a surface
} Track;

void track_clear(Track *track);

// False, with `passage` as it was, if nothing can have changed since the last time.
bool passage_measure(Track *track, Scout *scout, const Grid *grid, const TraceSource *source,
                     Haste haste, Passage *passage);
