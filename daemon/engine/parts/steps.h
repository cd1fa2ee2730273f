// Takes a performance through its events, in order of time.
#pragma once

#include "daemon/engine/parts/performance.h"

// Does all that is due before `until`, unless the segment has no more time for such work: then it
// `is_behind`. A long way is mostly skipped, with the result that going through it would have.
void steps_run(Performance *performance, Frame until);
