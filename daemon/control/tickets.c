#include "daemon/control/state.h"

enum { SIGHTINGS_BESIDES_VOICES = 1024 };

Ticket *ticket_new(Control *control, Question question, TicketAction *answered)
{
    Ticket *ticket = g_new(Ticket, 1);
    *ticket = (Ticket){.inquiry.question = question,
                       .link.data = ticket,
                       .answered = answered,
                       .peer = control->draft.cause.peer,
                       .frame = control->draft.frame};
    if (question == ASK_SURVEY) {
        int room = (int)scene_number(control->scene, KEY_VOICES) + SIGHTINGS_BESIDES_VOICES;
        ticket->inquiry.survey.sightings = g_new(Sighting, room);
        ticket->inquiry.survey.room = room;
    }
    return ticket;
}

void ticket_send(Control *control, Ticket *ticket, Thing *about)
{
    uint32_t slot = 0;
    if (ticket->inquiry.question == ASK_EMITTER) {
        ticket->player = (Player *)about;
        ticket->player->questions++;
        slot = ticket->player->emitter;
    } else if (about) {
        slot = about->kind == KIND_REVERB ? (uint32_t)layer_of_reverb(about->slot) : about->slot;
    }
    Draft *draft = &control->draft;
    draft->frame = MAX(draft->frame, draft->settled_by);
    g_queue_push_tail_link(&control->tickets, &ticket->link);
    if (about)
        draft->frame = MAX(draft->frame, about->not_before);
    batch_add(control, NULL, (Command){COMMAND_ASK, .slot = slot, .inquiry = &ticket->inquiry});
}

void ticket_free(Ticket *ticket)
{
    if (ticket->inquiry.question == ASK_SURVEY)
        g_free(ticket->inquiry.survey.sightings);
    g_free(ticket->reply);
    g_clear_pointer(&ticket->last_replies, g_hash_table_unref);
    g_free(ticket);
}

void ticket_answered(Control *control, Inquiry *inquiry)
{
    Ticket *ticket = (Ticket *)inquiry;
    g_queue_unlink(&control->tickets, &ticket->link);
    ticket->answered(control, ticket);
    if (ticket->player)
        ticket->player->questions--;
    ticket_free(ticket);
}

void tickets_clear(Control *control)
{
    for (GList *link; (link = g_queue_pop_head_link(&control->tickets));)
        ticket_free(link->data);
}

void ticket_reply(Control *control, const Ticket *ticket, const Atom *atoms, int count)
{
    Message reply = {ticket->reply->address, count, atoms};
    if (!ticket->last_replies || note_if_news(ticket->last_replies, &reply))
        control_send(control, &ticket->peer, 1, &reply, ticket->frame);
}
