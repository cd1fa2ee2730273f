#include "daemon/control/things/loading.h"

typedef struct {
    Task task;
    Tree *tree;
    GArray *starts; // of Command; their samples are retained
    guint arrived;
} Loading;

static const Command *start_at(const Loading *loading, guint index)
{
    return &g_array_index(loading->starts, Command, index);
}

static bool await_files(Task *task)
{
    Loading *loading = (Loading *)task;
    Tree *tree = loading->tree;
    // The first step is taken while the starts themselves are still in the batch.
    if (tree->batch.must_wait)
        return false;
    for (; loading->arrived < loading->starts->len; loading->arrived++)
        if (loader_require(tree->loader, start_at(loading, loading->arrived)->start.sample) ==
            LOAD_PENDING)
            return false;
    for (guint i = 0; i < loading->starts->len; i++) {
        Thing *player = things_player_at(tree, start_at(loading, i)->slot);
        if (player)
            player->row->loaded(player, start_at(loading, i)->start.sample);
    }
    return true;
}

static void clear_loading(Task *task)
{
    Loading *loading = (Loading *)task;
    for (guint i = 0; i < loading->starts->len; i++)
        sample_release(start_at(loading, i)->start.sample);
    g_array_unref(loading->starts);
}

void loading_hold_batch(Tree *tree)
{
    Batch *batch = &tree->batch;
    if (!batch->must_wait)
        return;
    Loading *loading = g_new(Loading, 1);
    *loading = (Loading){{await_files, clear_loading, HOLDS_EVERYONE},
                         tree,
                         g_array_new(FALSE, FALSE, sizeof(Command))};
    for (guint i = 0; i < batch->commands->len; i++) {
        Command *command = &g_array_index(batch->commands, Command, i);
        if (command->type != COMMAND_START || !command->start.sample)
            continue;
        command->start.is_loading = true;
        sample_retain(command->start.sample);
        g_array_append_vals(loading->starts, command, 1);
    }
    tasks_begin(&tree->tasks, &loading->task, &tree->timeline.cause);
    batch->must_wait = false;
}

typedef struct {
    Task task;
    Thing *sound;
    Sample *sample; // retained
    bool has_waited;
} Wait;

// The first step is taken while the sound's recipe is being built.
static bool await_sample(Task *task)
{
    Wait *wait = (Wait *)task;
    bool is_in =
        wait->has_waited && loader_require(wait->sound->tree->loader, wait->sample) != LOAD_PENDING;
    wait->has_waited = true;
    if (!is_in)
        return false;
    wait->sound->row->loaded(wait->sound, wait->sample);
    wait->sound->row->lend(wait->sound); // while the sample is sure to be in memory
    return true;
}

static void clear_wait(Task *task)
{
    sample_release(((Wait *)task)->sample);
}

void loading_await(Thing *sound, Sample *sample)
{
    Wait *wait = g_new(Wait, 1);
    *wait = (Wait){{await_sample, clear_wait, HOLDS_EVERYONE}, sound, sample};
    sample_retain(sample);
    tasks_begin(&sound->tree->tasks, &wait->task, &sound->tree->timeline.cause);
}

void loading_cancel(Tree *tree)
{
    tasks_cancel(&tree->tasks, await_sample);
    tasks_cancel(&tree->tasks, await_files);
}
