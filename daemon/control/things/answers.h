// The answer to a query about one key of one thing. Most are given at once. What only the engine
// knows is asked among the commands, and so speaks of the state that all earlier ones left.
#pragma once

#include "daemon/control/things/things.h"

struct Answer {
    Inquiry inquiry; // first, so that the engine's event leads back here
    Thing *thing;
    KeyId key;
    Peer peer;
    Frame frame;
    char *address;
    Thing *output;            // whose `get` it answers, and so the sender of the reply; or NULL
    char *get_address;        // as that was spelt
    const char *object;       // the request's, until the row's `query` returns
    bool skips_empty;         // a wildcard says nothing of a key without a value
    GHashTable *last_replies; // a subscription's, which is sent only what has changed; or NULL

    // For an answer that the engine owes.
    void (*answered)(Answer *answer); // must add no commands
    void *owner;
    Message *token; // a sync's
    GQueue *inbox;  // if set, it waits there for its task to call answer_finish()
    GList link;
};

// These return true, so that a row's `query` can end in one.
bool answer_atoms(const Answer *answer, const Atom *atoms, int count);
#define ANSWER(answer, ...) \
    answer_atoms(answer, (Atom[]){__VA_ARGS__}, sizeof((Atom[]){__VA_ARGS__}) / sizeof(Atom))
#define POINT_ATOMS(point) FLOAT_ATOM((point).x), FLOAT_ATOM((point).y), FLOAT_ATOM((point).z)

// The output that it is about: main, unless it answers another's `get`.
Thing *answer_output(const Answer *answer);

static inline bool answer_point(const Answer *answer, Vec3 point)
{
    return ANSWER(answer, POINT_ATOMS(point));
}

// A copy that the engine can be lent, and that keeps its thing.
Answer *answer_copy(const Answer *answer);
// These two free such a copy. The first calls `answered` before.
void answer_finish(Answer *answer);
void answer_free(Answer *answer);
// An `answered` for the inquiries that give one number.
void answer_with_value(Answer *answer);
