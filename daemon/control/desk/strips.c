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
    strip->chain = NULL;
    strip->has_line = false;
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

void strip_lend_chain(Strip *strip, const Setting *effects, uint32_t slot)
{
    Tree *tree = strip->thing.tree;
    bool is_bus = strip->thing.kind == KIND_BUS, is_ready = true;
    int channels = is_bus ? tree->scene->channels : 1, first = 0, kept = 0;
    follow_engine(strip);
    ChainTraits wanted = {0};
    for (int i = 0; effects && i < effects->count; i++) {
        Thing *effect = things_find(tree, KIND_EFFECT, effects->words[i]);
        const Blueprint *blueprint = effect ? effect_blueprint(effect) : NULL;
        if (!blueprint)
            continue;
        Insert insert = {find_to_keep(strip->chain, blueprint->edition, &first), effect->slot,
                         blueprint->edition};
        kept += insert.effect != NULL;
        if (!insert.effect && !effect_stock(effect, channels, &strip->thing, &strip->is_waiting))
            is_ready = false;
        else if (insert.effect || rack_has(tree->rack, blueprint, channels))
            wanted.inserts[wanted.count++] = insert;
    }
    if (!is_ready || (kept == wanted.count && kept == (strip->chain ? strip->chain->count : 0)))
        return;
    for (Insert *insert = wanted.inserts; insert < wanted.inserts + wanted.count; insert++) {
        const Thing *effect = things_from(tree, KIND_EFFECT, insert->slot);
        insert->effect = insert->effect ? effect_ref(insert->effect)
                                        : rack_take(tree->rack, effect_blueprint(effect), channels);
    }
    ChainTraits *chain = g_memdup2(&wanted, sizeof wanted);
    strip->chain = chain;
    batch_add(tree, (Command){COMMAND_LEND, is_bus ? LOAN_BUS_CHAIN : LOAN_SPEAKER_CHAIN, slot,
                              .loan = chain});
}

void strip_lend_line(Strip *strip)
{
    Tree *tree = strip->thing.tree;
    follow_engine(strip);
    if (strip->has_line || !rack_has_latency(tree->rack))
        return;
    DelayLine *line = delay_line_new(tree->scene->channels,
                                     LATENCY_SECONDS_MAX * tree->timeline.rate, SIMD_BASELINE);
    strip->has_line = line;
    batch_add(tree, (Command){COMMAND_LEND,
                              strip->thing.kind == KIND_BUS ? LOAN_BUS_LINE : LOAN_SPEAKER_LINE,
                              strip->thing.slot, .loan = line});
}
