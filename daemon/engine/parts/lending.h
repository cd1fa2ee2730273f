// How a performance comes to an emitter, and leaves it.
#pragma once

#include "daemon/engine/parts/performance.h"

// Gives a playing emitter a performance. If it has one already, the two become one, as the new
// one's purpose says. Whichever block is then spare goes back.
void performance_borrow(Engine *engine, Emitter *emitter, Performance *lent);
// The same for an emitter that has just been started with nothing else to play.
void performance_begin(Engine *engine, Emitter *emitter, Performance *lent);

// Takes in what the emitter was playing by itself, or finds the files of what was restored. False
// while those are loading.
bool performance_get_ready(Performance *performance);

// Ends all its parts. The block stays with the emitter until its next start, which returns it.
void performance_end(Emitter *emitter);
void performance_return_spent(Engine *engine, Emitter *emitter);
// For an engine that is being freed.
void performance_free(Emitter *emitter);

// Fills `copy`, which must have the room, with the state as it was on that frame. Its `origin` is
// then that frame in its own time, and its playheads are their places in their files at its `time`.
void performance_bookmark(const Performance *performance, Frame frame, Performance *copy);
