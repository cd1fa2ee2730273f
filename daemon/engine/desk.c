#include "daemon/engine/desk.h"

#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/engine/state.h"

bool desk_init(Desk *desk)
{
    desk->buses = memory_resident(KINDS[KIND_BUS].most, sizeof(BusSettings));
    desk->effects = memory_resident(KINDS[KIND_EFFECT].most, sizeof(EffectTraits *));
    return desk->buses && desk->effects;
}

void desk_clear(Desk *desk)
{
    for (int i = 0; i < desk->bus_count; i++)
        loan_free(LOAN_BUS, desk->buses[i].traits);
    for (int i = 0; desk->effects && i < KINDS[KIND_EFFECT].most; i++)
        loan_free(LOAN_EFFECT, desk->effects[i]);
    free(desk->buses);
    free(desk->effects);
}

void desk_set_bus(Engine *engine, uint32_t slot, const BusTraits *traits)
{
    Desk *desk = &engine->desk;
    engine_return_loan(engine, LOAN_BUS, desk->buses[slot].traits);
    desk->buses[slot].traits = traits;
    desk->bus_count = MAX(desk->bus_count, (int)slot + 1);
    FOR_EACH_OUTPUT (output, engine)
        output->buses.graph.is_aligned = false;
}

void desk_set_effect(Engine *engine, uint32_t slot, const EffectTraits *traits)
{
    engine_return_loan(engine, LOAN_EFFECT, engine->desk.effects[slot]);
    engine->desk.effects[slot] = traits;
}
