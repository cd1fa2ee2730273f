// What all performances share: the recipes, the clock's beats, and the timers that make a moment of
// each event that can be heard.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/engine/parts/performance.h"

typedef struct {
    const Recipe **recipes; // by sound
    Beats beats;
    Frame beats_set_at;
    uint32_t beats_edition;
    Frame changed_at; // when a recipe or the beats last did
    Frame glides_end; // of all recipes
    int budget;       // what catching up may still cost in this segment

    Performance **timers; // a heap with the earliest on top
    int timer_count;
} Performances;

bool performances_init(Performances *all, const EngineConfig *config);
void performances_clear(Performances *all);

void performances_set_recipe(Engine *engine, uint32_t sound, const Recipe *recipe);
void performances_set_beats(Engine *engine, const Beats *beats);

// As a moment closes: lists the emitters whose timers are due as starting.
void performances_wake(Engine *engine, bool is_tick);

static inline Frame performances_next_moment(const Performances *all)
{
    return all->timer_count ? all->timers[0]->wakes_at : FRAME_NEVER;
}

// `frame` is by the engine's clock, and FRAME_NEVER takes the timer away.
void performance_set_timer(Performance *performance, Frame frame);

// For the events that no command accounts for. They are dropped if the control thread lags far.
enum { UNASKED_EVENTS_MAX = 4096 };
void performance_report(const Performance *performance, Event event);
