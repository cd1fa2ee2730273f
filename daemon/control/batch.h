// Commands on their way to the engine. They are gathered here, and published whole.
#pragma once

#include "daemon/control/things.h"

// Why something is being done.
typedef struct {
    Peer peer;
    int64_t hops;     // how many /at messages lie between the peer's own and this
    int line;         // of the scene, if a cue says it
    int landmark;     // an earlier such line on the way here
    const Thing *cue; // the last on the way here, or NULL
    bool is_timetagged;
    bool is_recurring; // it comes of a scatter, or of a cue that loops
} Cause;

typedef struct {
    Frame asked, frame; // the second is later if the batch has been put off
    Cause cause;
    GArray *commands;
    GPtrArray *touched, *anchored;         // the things that they are for
    uint64_t touched_mask, overtaken_mask; // a bit for each thing, which it may share
    uint64_t dispatches, round;            // a round ends when what has been overtaken is repeated
    Frame latest;                          // of all batches so far
    Frame barrier;                         // no batch may be for an earlier frame
    Frame settled_by; // when every message that was meant for at once will have applied
    bool is_timed;
    bool must_wait; // one of its starts needs a file that has not arrived
    uint64_t batches;
} Draft;

void draft_init(Draft *draft);
void draft_clear(Draft *draft);

// `cause` is NULL for the server's own doing.
void batch_begin(Control *control, Frame frame, const Cause *cause);

// Adds a command for a thing, or for none.
void batch_add(Control *control, Thing *thing, Command command);

// Each of these puts the batch off if it would pass what cannot be overtaken. They are for a thing
// that it reads, one that it changes, and one that it gives birth to or starts.
void batch_follow(Control *control, Thing *thing);
void batch_touch(Control *control, Thing *thing);
void batch_anchor(Control *control, Thing *thing);
// For one that changes everything: puts it off until all that has been sent ahead has applied, and
// lets no later batch pass it.
void batch_follow_all(Control *control);

bool batch_has_overtaken(const Control *control, const Thing *thing);

// Notes that something lasts until `frame`, so that a render goes on until then.
void batch_extend_horizon(Control *control, Frame frame);

// Publishes what there is, waiting for room if it must. More may be added for the same frame.
void batch_commit(Control *control);
// The same if it has that many, for work that need not apply whole.
void batch_commit_past(Control *control, guint commands);
enum { BATCH_MODEST = 2048 }; // no period feels this many

// The most commands that can apply together.
int batch_capacity(Control *control);
