// From messages to their effects, in two passes, so that a bundle applies whole or not at all.
// The first parses each message, opens up cues, and finds all that could go wrong. The second acts.
#pragma once

#include "daemon/control/batch.h"
#include "protocol/schema/request.h"

typedef struct {
    Request request;
    Setting *source;  // holds the message, if that came from a cue or an /at
    Message *own;     // or this does, if it was made for a foreign address
    const Thing *cue; // that it is a line of, or NULL
} Step;

// The first pass, in admit.c. Fills `steps`; on a refusal, `*address` is the message at fault.
bool admit(Control *control, const Message *messages, int count, GArray *steps,
           const char **address, GError **error);
// Only what does not depend on when they apply. This starts loading their sounds too.
bool admit_for_later(Control *control, const Message *messages, int count, const char **address,
                     GError **error);
GArray *steps_new(void);

// Both passes, now, for the frame `when`.
bool dispatch(Control *control, const Message *messages, int count, Frame when, const Cause *cause);

// Calls `visit` for each thing that a request addresses.
typedef void Visit(Control *control, Thing *thing, const Request *request, void *data);
void request_visit(Control *control, const Request *request, Visit *visit, void *data);

// The visit that does what a request asks, unless that is a spawn. In verbs.c.
Visit verb_act;
