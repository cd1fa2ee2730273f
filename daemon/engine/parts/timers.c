#include "daemon/engine/parts/timers.h"

#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/engine/state.h"

// In parts looked at, which comes to about half a millisecond.
enum { BUDGET_PER_SEGMENT = 32768 };

bool performances_init(Performances *all, const EngineConfig *config)
{
    *all = (Performances){
        .recipes = memory_resident(KINDS[KIND_SOUND].most, sizeof(Recipe *)),
        .beats = {.beat_frames = 1, .beats_per_bar = 1, .is_paused = true},
        .budget = BUDGET_PER_SEGMENT,
        .timers = memory_resident(config->emitters, sizeof(Performance *)),
    };
    return all->recipes && all->timers;
}

void performances_clear(Performances *all)
{
    for (int i = 0; all->recipes && i < KINDS[KIND_SOUND].most; i++)
        if (all->recipes[i])
            recipe_free((Recipe *)all->recipes[i]);
    free((void *)all->recipes);
    free((void *)all->timers);
}

void performances_set_recipe(Engine *engine, uint32_t sound, const Recipe *recipe)
{
    Performances *all = &engine->performances;
    engine_return_loan(engine, LOAN_RECIPE, all->recipes[sound]);
    all->recipes[sound] = recipe;
    all->changed_at = engine->moment;
    for (int i = 0; recipe && i < RECIPE_GLIDES; i++)
        all->glides_end = MAX(all->glides_end, recipe->glides[i].end);
}

void performances_set_beats(Engine *engine, const Beats *beats)
{
    Performances *all = &engine->performances;
    all->beats = *beats;
    all->beats_set_at = all->changed_at = engine->moment;
    all->beats_edition++;
}

static void put(Performances *all, int index, Performance *performance)
{
    all->timers[index] = performance;
    performance->timer = index;
}

// Moves a timer from `index` to where it belongs.
static void sift(Performances *all, int index, Performance *performance)
{
    Frame frame = performance->wakes_at;
    for (; index && frame < all->timers[(index - 1) / 2]->wakes_at; index = (index - 1) / 2)
        put(all, index, all->timers[(index - 1) / 2]);
    for (int child; (child = 2 * index + 1) < all->timer_count; index = child) {
        child += child + 1 < all->timer_count &&
                 all->timers[child + 1]->wakes_at < all->timers[child]->wakes_at;
        if (all->timers[child]->wakes_at >= frame)
            break;
        put(all, index, all->timers[child]);
    }
    put(all, index, performance);
}

void performance_set_timer(Performance *performance, Frame frame)
{
    Performances *all = &performance->engine->performances;
    int index = performance->timer;
    if (index == NO_SLOT ? frame == FRAME_NEVER : frame == performance->wakes_at)
        return;
    performance->wakes_at = frame;
    if (frame != FRAME_NEVER)
        return sift(all, index == NO_SLOT ? all->timer_count++ : index, performance);
    performance->timer = NO_SLOT;
    if (index < --all->timer_count)
        sift(all, index, all->timers[all->timer_count]);
}

void performances_wake(Engine *engine, bool is_tick)
{
    Performances *all = &engine->performances;
    all->budget = is_tick ? BUDGET_PER_SEGMENT : all->budget;
    while (performances_next_moment(all) <= engine->moment) {
        emitters_enter(engine, all->timers[0]->emitter);
        performance_set_timer(all->timers[0], FRAME_NEVER);
    }
}

void performance_report(const Performance *performance, Event event)
{
    Engine *engine = performance->engine;
    event.slot = (uint32_t)(performance->emitter - engine->emitters.all);
    if (engine->events.capacity - queue_room(&engine->events) < UNASKED_EVENTS_MAX)
        engine_report(engine, event);
}
