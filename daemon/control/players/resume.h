// A player in a dump, and the verb `resume` that takes it up again. The verb is written and read
// here, so that the two cannot disagree.
#pragma once

#include "daemon/control/players/players.h"
#include "daemon/control/things/dump_lines.h"

// The lines that bring a player back to where the engine's bookmark has it.
void resume_dump(DumpLines *lines, const Player *player, const Bookmark *mark);

// Fills in and returns `place`, or gives NULL if `verb` is.
const Resumption *resume_read(const Timeline *timeline, const Setting *verb, Resumption *place);
