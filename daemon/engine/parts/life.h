// What an emitter's verbs mean for its performance. Each acts at the engine's moment.
#pragma once

#include "daemon/engine/parts/performance.h"

// The `ends_at` of an emitter that has been stopped, and that ends when its last part does.
#define ENDS_WITH_PARTS (FRAME_NEVER / 2)

// The engine's moment in the performance's own time, which stands still in a pause.
Frame performance_now(const Performance *performance);

// Does all that was due before this moment.
void performance_catch_up(Performance *performance);
// Has it planned anew, and its notes seated, as this moment closes.
void performance_wake(Performance *performance);
// Whether nothing is left of it. One that never ends is not looked at.
bool performance_is_over(Performance *performance);

// `frames` is as for emitter_stop().
void performance_stop(Performance *performance, Frame frames);
void performance_pause(Performance *performance);
void performance_end_pause(Performance *performance, Frame pause);
void performance_seek(Performance *performance, double seconds);
// Starts its present sound again.
void performance_rewind(Performance *performance);

// The place of the note that leads.
double performance_seconds(const Performance *performance);
// How much of its level a stop's fade has left.
float performance_fade(const Performance *performance);
// The same at a `time` of the engine's, and 0 once only a tail or a last repeat is ringing.
float performance_presence(const Performance *performance, Frame time);
// Whether it has begun nothing, and waits for a file.
bool performance_is_loading(const Performance *performance);
