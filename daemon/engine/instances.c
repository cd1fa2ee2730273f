#include "daemon/engine/instances.h"

#include <string.h>

#include "daemon/engine/hearing.h"
#include "daemon/engine/state.h"

// A start is compared with no more than this many of the oldest, which bounds the work.
enum { RIVALS_MAX = 256 };
// Levels that differ by less than this ratio, a hundredth of a decibel, are equal.
static const float EQUAL = 0.999F;

typedef struct {
    Emitter *emitter;
    float level;
} Rival;

void instances_leave(Emitter *emitter)
{
    Instances *instances = emitter->instance.of;
    if (!instances)
        return;
    Emitter *elder = emitter->instance.elder, *younger = emitter->instance.younger;
    elder->instance.younger = younger;
    younger->instance.elder = elder;
    if (instances->oldest == emitter)
        instances->oldest = younger == emitter ? NULL : younger;
    instances->count--;
    emitter->instance.of = NULL;
    emitter->instance.most = 0;
}

void instances_join(Engine *engine, Emitter *emitter, uint32_t most)
{
    Instances *instances = &engine->emitters.unstopped[emitter->traits->sound];
    // One at a time, so that a burst of starts is never compared each with each.
    if (instances->oldest)
        instances_judge(engine, instances->oldest->instance.elder);
    if (!instances->oldest)
        instances->oldest = emitter->instance.elder = emitter;
    Emitter *oldest = instances->oldest, *youngest = oldest->instance.elder;
    emitter->instance.of = instances;
    emitter->instance.elder = youngest;
    emitter->instance.younger = oldest;
    youngest->instance.younger = oldest->instance.elder = emitter;
    instances->count++;
    emitter->instance.most = instances->count > most ? most : 0;
}

// Those that have finished unnoticed leave on the way.
static int list_rivals(Engine *engine, Emitter *newcomer, Rival *rivals)
{
    int count = 0;
    const Instances *instances = newcomer->instance.of;
    for (Emitter *each = instances->oldest, *next; each != newcomer && count < RIVALS_MAX;
         each = next) {
        next = each->instance.younger;
        if (!emitter_has_ended(engine, each))
            rivals[count++].emitter = each;
    }
    rivals[count++].emitter = newcomer;
    view_now(engine);
    for (int i = 0; i < count; i++)
        rivals[i].level = hear_prominence(engine, rivals[i].emitter);
    engine_charge(engine, count);
    return count;
}

// A restored dump starts them in any order, so their ages count before their places in the ring.
static bool is_weaker(const Rival *a, const Rival *b)
{
    if (a->level < b->level * EQUAL || b->level < a->level * EQUAL)
        return a->level < b->level;
    return a->emitter->life == LIFE_PLAYING && b->emitter->life == LIFE_PLAYING &&
           a->emitter->started_at < b->emitter->started_at;
}

// A start that has yet to sound needs no release.
static void make_way(Engine *engine, Emitter *emitter, const Emitter *newcomer)
{
    instances_leave(emitter);
    emitter_stop(engine, emitter, emitter == newcomer ? 0 : -1, END_REPLACED);
}

// The rest keep their order.
static Emitter *take_weakest(Rival *rivals, int count)
{
    Rival *weakest = rivals, *end = rivals + count;
    for (Rival *rival = rivals + 1; rival < end; rival++)
        weakest = is_weaker(rival, weakest) ? rival : weakest;
    Emitter *emitter = weakest->emitter;
    memmove(weakest, weakest + 1, (end - weakest - 1) * sizeof(Rival));
    return emitter;
}

void instances_judge(Engine *engine, Emitter *emitter)
{
    const Instances *instances = emitter->instance.of;
    uint32_t most = emitter->instance.most;
    emitter->instance.most = 0;
    if (most == 0 || instances->count <= most)
        return;
    while (instances->count > most + RIVALS_MAX / 2)
        make_way(engine, instances->oldest, emitter);
    Rival rivals[RIVALS_MAX + 1];
    for (int count = list_rivals(engine, emitter, rivals); count && instances->count > most;
         count--)
        make_way(engine, take_weakest(rivals, count), emitter);
}
