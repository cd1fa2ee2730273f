#include "daemon/control/state.h"

enum { LARGE_BATCH = 2048 };

void draft_init(Draft *draft)
{
    draft->commands = g_array_new(FALSE, FALSE, sizeof(Command));
    draft->touched = g_ptr_array_new();
}

void draft_clear(Draft *draft)
{
    g_array_unref(draft->commands);
    g_ptr_array_unref(draft->touched);
}

void batch_begin(Control *control, Frame frame, const Cause *cause)
{
    Draft *draft = &control->draft;
    draft->frame = MAX(frame, control->now);
    draft->is_timed = frame > control->now;
    draft->cause = cause ? *cause : (Cause){.is_recurring = true};
}

void batch_follow(Control *control, const Thing *thing)
{
    control->draft.frame = MAX(control->draft.frame, thing->busy_until);
}

void batch_add(Control *control, Thing *thing, Command command)
{
    Draft *draft = &control->draft;
    g_array_append_val(draft->commands, command);
    if (!thing)
        return;
    batch_follow(control, thing);
    // Offline, every batch is for now, and nothing is ever put off.
    if (control->period)
        g_ptr_array_add(draft->touched, thing);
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

void batch_commit(Control *control)
{
    Draft *draft = &control->draft;
    sounds_hold_batch(control);
    for (guint i = 0; i < draft->touched->len; i++)
        ((Thing *)draft->touched->pdata[i])->busy_until = draft->frame;
    g_ptr_array_set_size(draft->touched, 0);
    if (!draft->is_timed)
        draft->settled_by = MAX(draft->settled_by, draft->frame);

    guint most = batch_capacity(control), count = draft->commands->len;
    for (guint first = 0; first < count; first += most)
        enqueue(control, &g_array_index(draft->commands, Command, first), MIN(most, count - first));
    g_array_set_size(draft->commands, 0);
}

void batch_commit_if_large(Control *control)
{
    if (control->draft.commands->len >= LARGE_BATCH)
        batch_commit(control);
}
