// How much looking at a performance gets.
//
// One that can be heard has a timer for its next event, and its notes follow each tick. One that
// cannot is *asleep*: it is left as it is, however long, and costs what a plain emitter does.
//
// Each function that takes `hearings` leaves there what the emitter's condition is to be set by.
#pragma once

#include "daemon/engine/hearing.h"
#include "daemon/engine/parts/performance.h"

// Does what is due at this moment. False if the emitter has ended, or its condition stays as it is.
bool performance_seat(Performance *performance, Hearings *hearings);

// Begins a segment for one that is being mixed.
void performance_follow(Performance *performance, bool may_steal, Hearings *hearings);
// The same for one that is not, and whose emitter has just been heard as a whole.
void performance_visit(Performance *performance, Hearings *hearings);

// Whether hearing its notes anew would change nothing, if the emitter is at rest.
bool performance_is_at_rest(const Performance *performance);

// Whether it must be visited even while it is out of range.
static inline bool performance_needs_care(const Performance *performance)
{
    return performance->follower_count || performance->is_unbound || performance->is_behind;
}
