// Answers. Most come straight from the things' values. What only the engine knows takes a ticket,
// which travels among the commands, and so speaks of the state that all earlier ones left.
#pragma once

#include "daemon/control/players.h"
#include "protocol/schema/request.h"

typedef struct Ticket Ticket;
typedef void TicketAction(Control *control, Ticket *ticket);

struct Ticket {
    Inquiry inquiry;
    GList link;
    TicketAction *answered; // must add no commands
    Player *player;         // that it asks about, which is kept until then; or NULL
    Peer peer;
    Frame frame;
    KeyId key;
    void *owner;
    Message *reply;           // the address to answer on, and a sync's token
    GHashTable *last_replies; // a subscription's, which is sent only what has changed; or NULL
};

Ticket *ticket_new(Control *control, Question question, TicketAction *answered);
// `about` may be NULL.
void ticket_send(Control *control, Ticket *ticket, Thing *about);
void ticket_answered(Control *control, Inquiry *inquiry);
void ticket_free(Ticket *ticket);
void tickets_clear(Control *control);
void ticket_reply(Control *control, const Ticket *ticket, const Atom *atoms, int count);

void query_answer(Control *control, const Request *request, GHashTable *last_replies);
void query_sync(Control *control, const Request *request);

// The value of a property, as a query gives it. Appends nothing if it has none. In values.c.
void value_append(Control *control, const Thing *thing, KeyId key, GArray *atoms);

// In explain.c.
void explain(Control *control, Ticket *ticket);
