#include "daemon/engine/crowd.h"

#include "daemon/engine/state.h"

enum { WORDS_PER_TICK = 32 }; // 2,048 emitters

void crowd_give(Engine *engine, Emitter *emitter)
{
    CrowdGlide *glide = engine->crowd.glide;
    uint32_t slot = (uint32_t)(emitter - engine->emitters.all);
    if (slot / 64 >= glide->words || !(glide->slots[slot / 64] & bit_of(slot % 64)))
        return;
    glide->slots[slot / 64] &= ~bit_of(slot % 64);
    emitter->changed_at = engine->moment;
    emitter_start_glide(emitter, glide->target, engine->crowd.began, glide->move);
}

static void go_on(Engine *engine, uint32_t words)
{
    Crowd *crowd = &engine->crowd;
    for (; crowd->glide && words > 0; words--) {
        Emitter *first = &engine->emitters.all[(size_t)64 * crowd->next_word];
        FOR_EACH_BIT (bit, crowd->glide->slots[crowd->next_word]) {
            __builtin_prefetch(&first[bit].changed_at);
            __builtin_prefetch(&first[bit].settled[crowd->glide->target]);
            __builtin_prefetch(&first[bit].glides[crowd->glide->target]);
        }
        FOR_EACH_BIT (bit, crowd->glide->slots[crowd->next_word])
            crowd_give(engine, &first[bit]);
        if (++crowd->next_word == crowd->glide->words)
            engine_return_loan(engine, LOAN_CROWD_GLIDE, g_steal_pointer(&crowd->glide));
    }
}

void crowd_borrow(Engine *engine, CrowdGlide *glide)
{
    go_on(engine, UINT32_MAX);
    engine->crowd = (Crowd){glide, engine->moment};
}

void crowd_tick(Engine *engine)
{
    go_on(engine, WORDS_PER_TICK);
}
