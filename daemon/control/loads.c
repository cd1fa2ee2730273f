#include "daemon/control/state.h"

typedef struct {
    uint32_t emitter, run;
    Sample *sample;
} Waiter;

// Starts that wait together, or an action that waits for all before it, or a hold on such actions.
struct Load {
    GArray *waiters;
    Cause cause;
    void (*action)(Control *, void *);
    void *data;
    GDestroyNotify free_data;
    bool is_held;
};

void loads_hold_batch(Control *control)
{
    Draft *draft = &control->draft;
    if (!draft->must_wait)
        return;
    draft->must_wait = false;
    Load *load = g_new0(Load, 1);
    load->waiters = g_array_new(FALSE, FALSE, sizeof(Waiter));
    load->cause = draft->cause;
    for (guint i = 0; i < draft->commands->len; i++) {
        Command *command = &g_array_index(draft->commands, Command, i);
        if (command->type != COMMAND_START || !command->start.sample)
            continue;
        command->start.is_loading = true;
        sample_retain(command->start.sample);
        Waiter waiter = {command->slot, command->start.run, command->start.sample};
        g_array_append_val(load->waiters, waiter);
    }
    g_queue_push_tail(&control->loads, load);
}

void loads_then(Control *control, void (*action)(Control *, void *), void *data,
                GDestroyNotify free_data)
{
    loads_hold_batch(control);
    if (g_queue_is_empty(&control->loads))
        return action(control, data);
    Load *load = g_new(Load, 1);
    *load = (Load){NULL, control->draft.cause, action, data, free_data};
    g_queue_push_tail(&control->loads, load);
}

Load *loads_hold(Control *control)
{
    Load *hold = g_new(Load, 1);
    *hold = (Load){.is_held = true};
    g_queue_push_tail(&control->loads, hold);
    return hold;
}

void loads_release(Load *hold)
{
    hold->is_held = false;
}

static bool has_arrived(Control *control, const GArray *waiters)
{
    for (guint i = 0; i < waiters->len; i++)
        if (loader_require(control->loader, g_array_index(waiters, Waiter, i).sample) ==
            LOAD_PENDING)
            return false;
    return true;
}

static void release_waiter(Control *control, const Waiter *waiter)
{
    Player *player = players_at(control, waiter->emitter);
    if (!player || !player->is_live)
        return;
    bool has_failed = loader_require(control->loader, waiter->sample) != LOAD_READY;
    if (has_failed && player->run == waiter->run)
        player_refuse_start(control, player, loader_failure(control->loader, waiter->sample));
    batch_add(control, &player->thing,
              (Command){COMMAND_LOADED, has_failed, waiter->emitter, .sample = waiter->sample});
    if (player->resumption && player->run == waiter->run)
        resume_send(control, player);
}

static void free_load(gpointer data)
{
    Load *load = data;
    for (guint i = 0; load->waiters && i < load->waiters->len; i++)
        sample_release(g_array_index(load->waiters, Waiter, i).sample);
    if (load->waiters)
        g_array_unref(load->waiters);
    if (load->data)
        load->free_data(load->data);
    g_free(load);
}

void loads_service(Control *control)
{
    for (GList *link = control->loads.head, *next; link; link = next) {
        next = link->next;
        Load *load = link->data;
        if (load->waiters ? !has_arrived(control, load->waiters)
                          : load->is_held || link != control->loads.head)
            continue;
        g_queue_delete_link(&control->loads, link);
        batch_begin(control, control->now, &load->cause);
        for (guint i = 0; load->waiters && i < load->waiters->len; i++)
            release_waiter(control, &g_array_index(load->waiters, Waiter, i));
        if (load->action)
            load->action(control, g_steal_pointer(&load->data));
        batch_commit(control);
        free_load(load);
    }
}

void loads_clear(Control *control)
{
    g_queue_clear_full(&control->loads, free_load);
}
