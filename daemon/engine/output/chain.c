#include "daemon/engine/output/chain.h"

#include <string.h>

#include "daemon/engine/state.h"

// It is silent until its bus can come earlier in the order.
enum { SIDECHAIN_WAITS = -2 };

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define FOR_EACH_STAGE(stage, chain)                          \
    for (typeof(&(chain)->stages[0]) stage = (chain)->stages; \
         stage < (chain)->stages + (chain)->count; stage++)
// NOLINTEND(bugprone-macro-parentheses)

void chain_clear(Chain *chain)
{
    loan_free(LOAN_BUS_CHAIN, chain->current);
    loan_free(LOAN_BUS_CHAIN, chain->previous);
    loan_free(LOAN_BUS_CHAIN, chain->waiting);
}

static bool has_instance(const ChainTraits *traits, const Effect *effect)
{
    for (int i = 0; traits && i < traits->count; i++)
        if (traits->inserts[i].effect == effect)
            return true;
    return false;
}

// Instances that both lists have are in the same order in each.
static void begin_change(Chain *chain)
{
    const Chain old = *chain;
    const Insert *next = old.waiting->inserts, *end = next + old.waiting->count;
    *chain = (Chain){.current = old.waiting, .previous = old.current};
    FOR_EACH_STAGE(stage, &old)
    {
        bool stays = has_instance(old.waiting, stage->insert.effect);
        for (; stays && next->effect != stage->insert.effect; next++)
            chain->stages[chain->count++] = (Stage){*next, NO_SLOT};
        next += stays;
        chain->stages[chain->count++] =
            (Stage){stage->insert, stage->sidechain, !stays, stage->is_spent};
    }
    for (; next < end; next++)
        chain->stages[chain->count++] = (Stage){*next, NO_SLOT};
}

static void end_change(Output *output, Chain *chain, bool at_once)
{
    FOR_EACH_STAGE(stage, chain)
    if (stage->is_leaving && !at_once && !effect_is_bypassed(stage->insert.effect))
        return;
    int kept = 0;
    FOR_EACH_STAGE(stage, chain)
    if (!stage->is_leaving)
        chain->stages[kept++] = *stage;
    chain->count = kept;
    engine_return_loan(output->engine, LOAN_BUS_CHAIN, g_steal_pointer(&chain->previous));
}

static void follow_changes(Output *output, Chain *chain, bool at_once)
{
    if (chain->previous)
        end_change(output, chain, at_once);
    // What a panic is fading out must not ring on in a new instance.
    if (chain->previous || !chain->waiting || (output->hush_ticks && !at_once))
        return;
    begin_change(chain);
    output->buses.graph.is_aligned = false;
    if (at_once)
        end_change(output, chain, true);
}

void chain_set(Output *output, Chain *chain, const ChainTraits *traits, bool is_silent)
{
    engine_return_loan(output->engine, LOAN_BUS_CHAIN, chain->waiting);
    chain->waiting = traits;
    if (is_silent)
        follow_changes(output, chain, true);
}

// An instance of an earlier edition of its effect keeps the values that it had.
static void take_values(Output *output, Stage *stage, int bus)
{
    const EffectTraits *traits = output->engine->desk.effects[stage->insert.slot];
    Effect *effect = stage->insert.effect;
    if (!traits || traits->edition != stage->insert.edition)
        return;
    for (int i = 0; i < effect->value_count; i++)
        effect->values[i] = glide_at(&traits->values[i], output->engine->view.time);
    Modulation curves = modulation_none();
    view_modulate(output, &traits->curves, NULL, &curves);
    effect->values[VALUE_MIX] *= curves.mix;

    stage->sidechain = NO_SLOT;
    if (traits->sidechain != NO_SLOT)
        stage->sidechain = bus == NO_SLOT || graph_put_before(output, traits->sidechain, bus)
                               ? traits->sidechain
                               : SIDECHAIN_WAITS;
}

void chain_aim(Output *output, Chain *chain, int bus, bool at_once)
{
    follow_changes(output, chain, at_once);
    FOR_EACH_STAGE(stage, chain)
    {
        Effect *effect = stage->insert.effect;
        int latency = effect->latency;
        take_values(output, stage, bus);
        bool is_hushed = stage->is_spent || (output->hush_ticks && effect_has_echoes(effect));
        effect_aim(effect, !stage->is_leaving && !is_hushed, at_once);
        output->buses.graph.is_aligned &= effect->latency == latency;
    }
}

static bool is_plugin_at_work(const Stage *stage)
{
    return stage->insert.effect->row->keeps_tail && !effect_is_bypassed(stage->insert.effect);
}

void chain_run(Output *output, const Chain *chain, float *const *channels, Block block)
{
    FOR_EACH_STAGE(stage, chain)
    {
        Sidechain sidechain = {stage->sidechain < 0 ? NULL : bus_signal(output, stage->sidechain),
                               output->channels};
        if (output->awaits_tails && is_plugin_at_work(stage))
            for (int channel = 0; channel < stage->insert.effect->channels; channel++)
                memset(channels[channel], 0, block.frames * sizeof(float));
        effect_run(stage->insert.effect, channels, stage->sidechain == NO_SLOT ? NULL : &sidechain,
                   block);
    }
}

void chain_spend_plugins(Chain *chain)
{
    FOR_EACH_STAGE(stage, chain)
    stage->is_spent |= stage->insert.effect->is_awake && stage->insert.effect->row->keeps_tail;
}

void chain_hush(const Chain *chain)
{
    FOR_EACH_STAGE(stage, chain)
    {
        effect_hush(stage->insert.effect);
        if (stage->is_spent)
            effect_aim(stage->insert.effect, false, true);
    }
}

bool chain_take_tails(const Chain *chain, const Chain *from)
{
    bool has_taken = false;
    const Stage *first = from->stages, *end = first + from->count;
    FOR_EACH_STAGE(stage, chain)
    {
        const Stage *old = first;
        while (old < end && (old->is_leaving || old->insert.edition != stage->insert.edition))
            old++;
        if (old == end)
            continue;
        has_taken |= effect_take_tail(stage->insert.effect, old->insert.effect);
        first = old + 1;
    }
    return has_taken;
}

void chain_start_afresh(const Chain *chain)
{
    FOR_EACH_STAGE(stage, chain)
    effect_start_afresh(stage->insert.effect);
}

bool chain_has_plugins(const Chain *chain)
{
    FOR_EACH_STAGE(stage, chain)
    if (is_plugin_at_work(stage))
        return true;
    return false;
}

void chain_sleep(Chain *chain)
{
    FOR_EACH_STAGE(stage, chain)
    {
        stage->sidechain = NO_SLOT;
        effect_hush(stage->insert.effect); // the rest of a splice must not wait for a later sound
    }
}

bool chain_is_busy(const Output *output, const Chain *chain)
{
    FOR_EACH_STAGE(stage, chain)
    {
        const EffectTraits *traits = output->engine->desk.effects[stage->insert.slot];
        if (stage->insert.effect->is_awake || (traits && traits->sidechain != NO_SLOT &&
                                               output->buses.all[traits->sidechain].meter > 0))
            return true;
    }
    return chain->previous || chain->waiting;
}

bool chain_listens_to(const Chain *chain, const bool *buses)
{
    FOR_EACH_STAGE(stage, chain)
    if (stage->sidechain >= 0 && buses[stage->sidechain])
        return true;
    return false;
}

int chain_latency(const Chain *chain)
{
    int latency = 0;
    FOR_EACH_STAGE(stage, chain)
    latency += stage->is_leaving ? 0 : stage->insert.effect->latency;
    return latency;
}

Frame chain_ring_frames(const Chain *chain)
{
    Frame frames = 0;
    FOR_EACH_STAGE(stage, chain)
    frames += effect_ring_frames(stage->insert.effect);
    return frames;
}

float chain_reduction(const Chain *chain, uint32_t effect)
{
    float deepest = 0;
    FOR_EACH_STAGE(stage, chain)
    if (stage->insert.slot == effect)
        deepest = MAX(deepest, stage->insert.effect->reduction);
    return deepest;
}
