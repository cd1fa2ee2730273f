// The wait for a file that is not yet in memory, and what waits behind it.
//
// A start never holds up other messages. Its emitter exists at once, as `loading`, and all that
// one batch started begin together when the last of their files has arrived.
#pragma once

#include "daemon/control/batch.h"

// As a batch is committed: if one of its starts must wait, they all do.
void loads_hold_batch(Control *control);

// Calls `action` in a batch of its own once every load asked for so far is done, or now.
void loads_then(Control *control, void (*action)(Control *, void *), void *data,
                GDestroyNotify free_data);

// Other work that takes time, such as a reload, holds up those actions until it is released.
typedef struct Load Load;
Load *loads_hold(Control *control);
void loads_release(Load *hold);

void loads_service(Control *control);
void loads_clear(Control *control);
