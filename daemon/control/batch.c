#include "daemon/control/state.h"

void draft_init(Draft *draft)
{
    draft->commands = g_array_new(FALSE, FALSE, sizeof(Command));
    draft->touched = g_ptr_array_new();
    draft->anchored = g_ptr_array_new();
    draft->round = 1;
}

void draft_clear(Draft *draft)
{
    g_array_unref(draft->commands);
    g_ptr_array_unref(draft->touched);
    g_ptr_array_unref(draft->anchored);
}

void batch_begin(Control *control, Frame frame, const Cause *cause)
{
    Draft *draft = &control->draft;
    draft->asked = draft->frame = MAX(MAX(frame, control->now), draft->barrier);
    draft->touched_mask = 0;
    draft->is_timed = frame > control->now;
    draft->cause = cause ? *cause : (Cause){.is_recurring = true};
}

static uint64_t bit_of(const Thing *thing)
{
    return UINT64_C(1) << (thing->slot + 7 * thing->kind) % 64;
}

static void overtake(Draft *draft, Thing *thing)
{
    thing->overtaken_in = draft->round;
    draft->overtaken_mask |= bit_of(thing);
}

void batch_follow(Control *control, Thing *thing)
{
    Draft *draft = &control->draft;
    draft->frame = MAX(draft->frame, thing->not_before);
    if (thing->busy_until > draft->asked)
        overtake(draft, thing);
}

bool batch_has_overtaken(const Control *control, const Thing *thing)
{
    return thing->overtaken_in == control->draft.round;
}

void batch_follow_all(Control *control)
{
    Draft *draft = &control->draft;
    draft->barrier = draft->frame = MAX(draft->frame, draft->latest);
}

// Offline, every batch is for now, and there is nothing to keep track of.
void batch_touch(Control *control, Thing *thing)
{
    if (!control->period)
        return;
    batch_follow(control, thing);
    g_ptr_array_add(control->draft.touched, thing);
    control->draft.touched_mask |= bit_of(thing);
}

void batch_anchor(Control *control, Thing *thing)
{
    batch_touch(control, thing);
    if (control->period)
        g_ptr_array_add(control->draft.anchored, thing);
    // A wildcard that has been sent ahead should have reached it.
    if (control->draft.latest > control->draft.asked)
        overtake(&control->draft, thing);
}

void batch_add(Control *control, Thing *thing, Command command)
{
    g_array_append_val(control->draft.commands, command);
    if (thing)
        batch_touch(control, thing);
}

void batch_extend_horizon(Control *control, Frame frame)
{
    if (!control->draft.cause.is_recurring)
        control->horizon = MAX(control->horizon, frame);
}

int batch_capacity(Control *control)
{
    return (int)engine_commands(control->engine)->capacity - 1;
}

static void enqueue(Control *control, const Command *commands, uint32_t count)
{
    Queue *queue = engine_commands(control->engine);
    while (queue_room(queue) <= count)
        control->host.wait(control->host.context, control->engine);
    control_take_events(control);
    *(Command *)queue_stage(queue) =
        (Command){COMMAND_BATCH, .batch = {control->draft.frame, count}};
    for (uint32_t i = 0; i < count; i++)
        *(Command *)queue_stage(queue) = commands[i];
    queue_publish(queue);
    control->draft.batches++;
}

// A batch that was put off is not done again, so nothing may overtake it.
static void note_frame(Draft *draft)
{
    for (guint i = 0; i < draft->touched->len; i++) {
        Thing *thing = draft->touched->pdata[i];
        thing->busy_until = MAX(thing->busy_until, draft->frame);
    }
    const GPtrArray *fixed = draft->frame > draft->asked ? draft->touched : draft->anchored;
    for (guint i = 0; i < fixed->len; i++)
        ((Thing *)fixed->pdata[i])->not_before = draft->frame;
    g_ptr_array_set_size(draft->touched, 0);
    g_ptr_array_set_size(draft->anchored, 0);
    draft->latest = MAX(draft->latest, draft->frame);
}

void batch_commit(Control *control)
{
    Draft *draft = &control->draft;
    loads_hold_batch(control);
    note_frame(draft);
    if (!draft->is_timed)
        draft->settled_by = MAX(draft->settled_by, draft->frame);

    guint most = batch_capacity(control), count = draft->commands->len;
    for (guint first = 0; first < count; first += most)
        enqueue(control, &g_array_index(draft->commands, Command, first), MIN(most, count - first));
    g_array_set_size(draft->commands, 0);
}

void batch_commit_past(Control *control, guint commands)
{
    if (control->draft.commands->len >= commands)
        batch_commit(control);
}
