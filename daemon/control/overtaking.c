#include "daemon/control/state.h"

typedef struct {
    Frame frame;
    Cause cause;
    uint64_t touched_mask;
    int count;
    Request requests[]; // without their messages
} Sent;

static bool changes_a_thing(const Request *request)
{
    return request->setting && rule_fires(request->setting) && request->key != KEY_OUTLINE;
}

void overtaking_keep(Control *control, GArray *steps)
{
    const Draft *draft = &control->draft;
    if (!draft->is_timed || !draft->touched_mask)
        return;
    Sent *sent = g_malloc(sizeof(Sent) + steps->len * sizeof(Request));
    *sent = (Sent){draft->asked, draft->cause, draft->touched_mask};
    for (guint i = 0; i < steps->len; i++) {
        Request *request = &g_array_index(steps, Step, i).request;
        if (changes_a_thing(request)) {
            request->message = NULL;
            sent->requests[sent->count++] = *request;
            *request = (Request){0};
        }
    }
    GList *before = control->sent_ahead.tail;
    while (before && ((Sent *)before->data)->frame > sent->frame)
        before = before->prev;
    g_queue_insert_after(&control->sent_ahead, before, sent);
}

void overtaking_forget(Control *control, Frame until)
{
    for (Sent *sent; (sent = g_queue_peek_head(&control->sent_ahead)) && sent->frame <= until;) {
        for (int i = 0; i < sent->count; i++)
            request_clear(&sent->requests[i]);
        g_free(g_queue_pop_head(&control->sent_ahead));
    }
}

// Whether it acts on other things than the one that it names.
static bool reaches_others(const Thing *thing, KeyId key)
{
    return thing->kind == KIND_SOUND ||
           (thing->kind == KIND_TAG &&
            (key == KEY_STOP || key == KEY_KILL || key == KEY_CROSSFADE));
}

static void act_again(Control *control, Thing *thing, const Request *request, void *unused)
{
    if (!reaches_others(thing, request->key) && !batch_has_overtaken(control, thing))
        return;
    if (request->overrides)
        player_spawn(control, thing->kind, thing->name, request->setting, request->overrides);
    else
        verb_act(control, thing, request, unused);
    // Any traits that went ahead were built without the overtaker's change.
    if (kind_is_player(thing->kind) && ((Player *)thing)->is_live)
        traits_send_player(control, thing);
}

void overtaking_repeat(Control *control)
{
    Draft *draft = &control->draft;
    overtaking_forget(control, draft->barrier);
    for (const GList *link = control->sent_ahead.head; link && draft->overtaken_mask;
         link = link->next) {
        const Sent *sent = link->data;
        if (!(sent->touched_mask & draft->overtaken_mask))
            continue;
        batch_begin(control, sent->frame, &sent->cause);
        for (int i = 0; i < sent->count; i++)
            request_visit(control, &sent->requests[i], act_again, NULL);
        batch_commit(control);
    }
    draft->overtaken_mask = 0;
    draft->round++;
    overtaking_forget(control, control->now);
}
