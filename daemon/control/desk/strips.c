#include "daemon/control/desk/strips.h"

#include "daemon/control/desk/effects.h"
#include "daemon/control/things/batch.h"
#include "daemon/dsp/effects/delay_line.h"
#include "daemon/dsp/lv2/instance.h"

static void follow_engine(Strip *strip)
{
    if (strip->engine_number == strip->thing.tree->engine_number)
        return;
    strip->engine_number = strip->thing.tree->engine_number;
    memset(strip->chains, 0, sizeof strip->chains);
    strip->has_lines = false;
}

// What commands call the strip in that output; NO_SLOT for a speaker of another.
static int slot_in(const Strip *strip, const OutputPlan *plan)
{
    if (strip->thing.kind == KIND_BUS)
        return (int)strip->thing.slot;
    int channel = strip->thing.section->index - plan->first;
    return channel >= 0 && channel < plan->channels ? channel : NO_SLOT;
}

// An instance stays only if it comes after those that have stayed so far.
static Effect *find_to_keep(const ChainTraits *old, uint32_t edition, int *first)
{
    for (int i = *first; old && i < old->count; i++) {
        if (old->inserts[i].edition == edition) {
            *first = i + 1;
            return old->inserts[i].effect;
        }
    }
    return NULL;
}

// The rack's may have been made for lower values than the effect has now.
static Effect *take_instance(Thing *effect, int channels)
{
    Effect *instance = rack_take(effect->tree->rack, effect_blueprint(effect), channels);
    if (instance->row->reserve)
        thing_mark(effect);
    return instance;
}

static void lend_chain(Strip *strip, const Setting *effects, const OutputPlan *plan)
{
    Tree *tree = strip->thing.tree;
    bool is_bus = strip->thing.kind == KIND_BUS, is_ready = true;
    int channels = is_bus ? plan->channels : 1, first = 0, kept = 0;
    const ChainTraits **lent = &strip->chains[plan->section->index];
    bool *is_stale = &strip->is_stale[plan->section->index];
    ChainTraits wanted = {0};
    for (int i = 0; effects && i < effects->count; i++) {
        Thing *effect = things_find(tree, KIND_EFFECT, effects->words[i]);
        const Blueprint *blueprint = effect ? effect_blueprint(effect) : NULL;
        if (!blueprint)
            continue;
        const ChainTraits *old = *is_stale && blueprint->plugin ? NULL : *lent;
        Insert insert = {find_to_keep(old, blueprint->edition, &first), effect->slot,
                         blueprint->edition};
        kept += insert.effect != NULL;
        if (!insert.effect && !effect_stock(effect, channels, &strip->thing, &strip->is_waiting))
            is_ready = false;
        else if (insert.effect || rack_has(tree->rack, blueprint, channels))
            wanted.inserts[wanted.count++] = insert;
    }
    *is_stale &= !is_ready;
    if (!is_ready || (kept == wanted.count && kept == (*lent ? (*lent)->count : 0)))
        return;
    for (Insert *insert = wanted.inserts; insert < wanted.inserts + wanted.count; insert++) {
        Thing *effect = things_from(tree, KIND_EFFECT, insert->slot);
        insert->effect =
            insert->effect ? effect_ref(insert->effect) : take_instance(effect, channels);
    }
    ChainTraits *chain = g_memdup2(&wanted, sizeof wanted);
    *lent = chain;
    batch_add(tree, (Command){COMMAND_LEND, is_bus ? LOAN_BUS_CHAIN : LOAN_SPEAKER_CHAIN,
                              slot_in(strip, plan), .loan = chain, .output = plan->section->index});
}

void strip_lend_chains(Strip *strip, const Setting *effects)
{
    follow_engine(strip);
    FOR_EACH_PLAN (plan, strip->thing.tree->scene)
        if (slot_in(strip, plan) != NO_SLOT)
            lend_chain(strip, effects, plan);
}

static void lend_line(const Strip *strip, const OutputPlan *plan, LoanType type)
{
    Tree *tree = strip->thing.tree;
    DelayLine *line =
        delay_line_new(plan->channels, LATENCY_SECONDS_MAX * tree->timeline.rate, SIMD_BASELINE);
    batch_add(tree, (Command){COMMAND_LEND, type, slot_in(strip, plan), .loan = line,
                              .output = plan->section->index});
}

void strip_lend_lines(Strip *strip)
{
    Tree *tree = strip->thing.tree;
    bool is_bus = strip->thing.kind == KIND_BUS;
    follow_engine(strip);
    if (strip->has_lines || !rack_has_latency(tree->rack))
        return;
    strip->has_lines = true;
    FOR_EACH_PLAN (plan, tree->scene) {
        if (is_bus) {
            lend_line(strip, plan, LOAN_BUS_LINE);
        } else if (slot_in(strip, plan) == 0) {
            lend_line(strip, plan, LOAN_SPEAKER_LINE);
            lend_line(strip, plan, LOAN_STEM_LINE);
        }
    }
}

static void renew_plugins(Strip *strip)
{
    follow_engine(strip);
    for (int output = 0; output < strip->thing.tree->scene->output_count; output++) {
        const ChainTraits *chain = strip->chains[output];
        for (int i = 0; chain && i < chain->count; i++)
            strip->is_stale[output] |= chain->inserts[i].effect->row->keeps_tail;
        if (strip->is_stale[output])
            thing_mark(&strip->thing);
    }
}

void strips_renew_plugins(Tree *tree)
{
    if (!tree->has_begun)
        return;
    FOR_EACH_THING (Strip, bus, tree, KIND_BUS)
        renew_plugins(bus);
    FOR_EACH_THING (Strip, speaker, tree, KIND_SPEAKER)
        renew_plugins(speaker);
}

static void add_instances(Strip *strip, uint32_t edition, GPtrArray *instances)
{
    follow_engine(strip);
    for (int output = 0; output < strip->thing.tree->scene->output_count; output++) {
        const ChainTraits *chain = strip->chains[output];
        for (int i = 0; chain && i < chain->count; i++)
            if (chain->inserts[i].edition == edition)
                g_ptr_array_add(instances, effect_ref(chain->inserts[i].effect));
    }
}

GPtrArray *strips_instances(Tree *tree, uint32_t edition)
{
    GPtrArray *instances = g_ptr_array_new_with_free_func((GDestroyNotify)effect_unref);
    FOR_EACH_THING (Strip, bus, tree, KIND_BUS)
        add_instances(bus, edition, instances);
    FOR_EACH_THING (Strip, speaker, tree, KIND_SPEAKER)
        add_instances(speaker, edition, instances);
    return instances;
}
