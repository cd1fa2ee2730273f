// Commands on their way to the engine. They are gathered here, and published whole.
#pragma once

#include "daemon/control/things.h"

// Why something is being done.
typedef struct {
    Peer peer;
    int64_t hops;      // how many /at messages lie between the peer's own and this
    int line;          // of the scene, if a cue says it
    int landmark;      // an earlier such line on the way here
    bool is_recurring; // it comes of a scatter, or of a cue that loops
} Cause;

typedef struct {
    Frame frame;
    Cause cause;
    GArray *commands;
    GPtrArray *touched; // the things that they are for
    Frame settled_by;   // when every message that was meant for at once will have applied
    bool is_timed;
    bool must_wait; // one of its starts needs a file that has not arrived
    uint64_t batches;
} Draft;

void draft_init(Draft *draft);
void draft_clear(Draft *draft);

// `cause` is NULL for the server's own doing.
void batch_begin(Control *control, Frame frame, const Cause *cause);

// Adds a command for a thing, or for none. The batch is put off, if need be, until the thing's
// earlier commands have applied.
void batch_add(Control *control, Thing *thing, Command command);
// Puts it off in the same way, for a thing that its commands only read.
void batch_follow(Control *control, const Thing *thing);

// Notes that something lasts until `frame`, so that a render goes on until then.
void batch_extend_horizon(Control *control, Frame frame);

// Publishes what there is, waiting for room if it must. More may be added for the same frame.
void batch_commit(Control *control);
// For work that need not apply whole, such as setting up a scene.
void batch_commit_if_large(Control *control);

// The most commands that can apply together.
int batch_capacity(Control *control);
