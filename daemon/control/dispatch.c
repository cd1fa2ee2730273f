// The second pass: each step, for each thing that it addresses.

#include "daemon/control/state.h"
#include "protocol/osc/pattern.h"

void request_visit(Control *control, const Request *request, Visit *visit, void *data)
{
    if (!request->is_pattern) {
        Thing *thing = things_find(control, request->kind, request->name);
        if (thing)
            visit(control, thing, request, data);
        return;
    }
    FOR_EACH_THING (Thing, thing, control, request->kind) {
        bool is_visible =
            kind_is_player(thing->kind)   ? player_is_visible((Player *)thing, control->draft.asked)
            : thing->kind == KIND_SPEAKER ? (int)thing->slot < control->scene->channels
                                          : thing_is_present(thing);
        if (is_visible && pattern_matches(request->name, thing->name))
            visit(control, thing, request, data);
    }
}

static void perform(Control *control, const Request *request)
{
    if (request->setting && !rule_fires(request->setting))
        return;
    if (KINDS[request->kind].is_implicit && !request->is_pattern)
        implicit_mention(control, request->kind, request->name);
    if (!request->setting)
        return query_answer(control, request, NULL);
    if (request->is_pattern)
        control->draft.touched_mask = UINT64_MAX;
    if (request->overrides)
        player_spawn(control, request->name ? request->kind : KIND_EMITTER, request->name,
                     request->setting, request->overrides);
    else
        request_visit(control, request, verb_act, NULL);
    if (request->kind != KIND_SERVER && request->key != KEY_OUTLINE)
        publish(control, control->draft.frame, request->message);
}

// A message for "now" may just miss a period, and land on the next. That must not happen to one
// from which other times are reckoned, such as music and the clock that starts with it.
static bool needs_known_frame(const GArray *steps)
{
    for (guint i = 0; i < steps->len && steps->len > 1; i++) {
        KeyId key = g_array_index(steps, Step, i).request.key;
        if (key == KEY_AT || key == KEY_START_CLOCK)
            return true;
    }
    return false;
}

// What comes of another message is not recorded, and a reload is once it has taken effect.
static bool is_recorded(const Step *step, const Cause *cause)
{
    KeyId key = step->request.key;
    return step->request.setting && cause->hops == 0 && !step->source && key != KEY_SYNC &&
           key != KEY_SUBSCRIBE && key != KEY_REPLY_PORT && key != KEY_OUTLINE && key != KEY_RELOAD;
}

bool dispatch(Control *control, const Message *messages, int count, Frame when, const Cause *cause)
{
    GArray *steps = control->steps;
    g_autoptr(GError) error = NULL;
    const char *address;
    batch_begin(control, when, cause);
    control->draft.dispatches++;

    if (admit(control, messages, count, steps, &address, &error)) {
        if (when <= control->now && cause->hops == 0 && needs_known_frame(steps))
            control->draft.frame += 2 * control->period;
        for (guint i = 0; i < steps->len; i++) {
            const Step *step = &g_array_index(steps, Step, i);
            control->draft.cause.line = step->source ? step->source->line : 0;
            control->draft.cause.cue = step->cue ? step->cue : cause->cue;
            if (control->host.record && is_recorded(step, cause))
                control->host.record(control->host.context, step->request.message,
                                     MAX(when, control->now));
            perform(control, &step->request);
        }
        batch_commit(control);
        overtaking_keep(control, steps);
    } else {
        control_refuse(control, &cause->peer, address, error->message);
    }
    g_array_set_size(steps, 0);
    return !error;
}
