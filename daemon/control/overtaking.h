// A live server sends scheduled messages a little ahead, so one that arrives later may be for an
// earlier frame. It *overtakes* them, and they are then done again to the things that it touched,
// so that each is left as the order of time would leave it.
//
// Nothing can overtake a thing's birth, a start, a panic, a reset or a reload: it waits for them.
#pragma once

#include "daemon/control/batch.h"

// Takes the requests of the batch just committed, if that went ahead of its time.
void overtaking_keep(Control *control, GArray *steps);
// Once a period.
void overtaking_repeat(Control *control);
void overtaking_forget(Control *control, Frame until);
