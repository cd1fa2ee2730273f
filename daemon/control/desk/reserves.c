#include "daemon/control/desk/reserves.h"

#include <math.h>

#include "daemon/base/job.h"
#include "daemon/control/desk/effects.h"
#include "daemon/control/desk/strips.h"

typedef struct {
    Task task;
    Thing *effect;
    bool has_begun;
    Job job; // the rest is the job's while that runs
    GPtrArray *instances;
    float *highest;
    GError *error;
} Reserving;

static void reserve(void *data)
{
    Reserving *reserving = data;
    for (guint i = 0; i < reserving->instances->len && !reserving->error; i++) {
        Effect *instance = reserving->instances->pdata[i];
        instance->row->reserve(instance, reserving->highest, &reserving->error);
    }
}

// The values may have risen again meanwhile. The first step is too soon to mark the effect.
static bool await(Task *task)
{
    Reserving *reserving = (Reserving *)task;
    bool is_done = reserving->has_begun && job_is_done(&reserving->job);
    reserving->has_begun = true;
    if (!is_done)
        return false;
    ((EffectThing *)reserving->effect)->is_reserving = false;
    if (reserving->error)
        effect_refuse(reserving->effect, reserving->error);
    else
        thing_mark(reserving->effect);
    return true;
}

static void clear(Task *task)
{
    Reserving *reserving = (Reserving *)task;
    job_join(&reserving->job);
    g_ptr_array_unref(reserving->instances);
    g_clear_error(&reserving->error);
    g_free(reserving->highest);
}

void reserves_follow(Thing *effect, const EffectTraits *traits, int count)
{
    Tree *tree = effect->tree;
    if (((EffectThing *)effect)->is_reserving)
        return;
    g_autofree float *highest = g_new(float, count);
    for (int i = 0; i < count; i++)
        highest[i] = fmaxf(traits->values[i].from, traits->values[i].to);
    g_autoptr(GPtrArray) instances = strips_instances(tree, traits->edition);
    for (guint i = instances->len; i-- > 0;) {
        const Effect *instance = instances->pdata[i];
        if (!instance->row->lacks(instance, highest))
            g_ptr_array_remove_index_fast(instances, i);
    }
    if (!instances->len)
        return;
    Reserving *reserving = g_new(Reserving, 1);
    *reserving = (Reserving){{await, clear, HOLDS_EVERYONE},
                             effect,
                             .instances = g_steal_pointer(&instances),
                             .highest = g_steal_pointer(&highest)};
    if (tree->tasks.is_sliced && tree->has_begun) {
        ((EffectThing *)effect)->is_reserving = true;
        job_start(&reserving->job, reserve, reserving, true);
        tasks_begin(&tree->tasks, &reserving->task, &tree->timeline.cause);
        return;
    }
    reserve(reserving);
    if (reserving->error)
        effect_refuse(effect, reserving->error);
    clear(&reserving->task);
    g_free(reserving);
}
