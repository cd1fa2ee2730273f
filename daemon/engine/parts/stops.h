// Stopping the parts of a performance at its `time`: their releases, their fades and their tails.
#pragma once

#include "daemon/engine/parts/performance.h"

// `frames` is as for emitter_stop(). What loops goes on during a release or a fade.
void part_stop(Performance *performance, SoundPart *top, Frame frames, bool plays_tails);
// The frames that a part's release, or a holder's, takes. Negative if there is none.
Frame part_release_frames(const Performance *performance, const SoundPart *part);
