#include "daemon/dsp/effects/effect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"

static const float AUDIBLE = 1e-7F; // -140 dB

void *effect_allocate(size_t count, size_t size, GError **error)
{
    void *memory = memory_resident(count, size);
    if (!memory && error && !*error)
        (void)refuse(error, "there is not enough memory for it");
    return memory;
}

Effect *effect_new(const EffectRow *row, const EffectPlan *plan, GError **error)
{
    g_autoptr(Effect) effect = effect_allocate(1, row->size, error);
    if (!effect)
        return NULL;
    *effect = (Effect){
        .row = row,
        .kernels = mix_kernels(plan->simd),
        .type = plan->type,
        .rate = plan->rate,
        .channels = plan->channels,
        .values = g_memdup2(plan->values, plan->value_count * sizeof(float)),
        .value_count = plan->value_count,
        .scratch = g_new(float *, plan->channels),
    };
    g_atomic_ref_count_init(&effect->references);
    effect->scratch[0] = effect_allocate(plan->channels, BLOCK_MAX * sizeof(float), error);
    bool has_splices = row->has_echoes || row->keeps_tail;
    if (has_splices)
        effect->splices = effect_allocate(plan->channels, sizeof(Splice), error);
    if (!effect->scratch[0] || (has_splices && !effect->splices))
        return NULL;
    for (int channel = 1; channel < plan->channels; channel++)
        effect->scratch[channel] = effect->scratch[0] + channel * BLOCK_MAX;
    return row->make(effect, plan, error) ? g_steal_pointer(&effect) : NULL;
}

Effect *effect_ref(Effect *effect)
{
    g_atomic_ref_count_inc(&effect->references);
    return effect;
}

void effect_unref(Effect *effect)
{
    if (!effect || !g_atomic_ref_count_dec(&effect->references))
        return;
    effect->row->clear(effect);
    effect_unref(effect->heir);
    free(effect->splices);
    free(effect->scratch[0]);
    g_free(effect->scratch);
    g_free(effect->values);
    free(effect);
}

void effect_hush(Effect *effect)
{
    if (effect->is_awake)
        effect->row->hush(effect);
    effect->is_awake = effect->was_loud = false;
    effect->quiet_frames = 0;
    effect->reduction = 0;
    for (int channel = 0; effect->splices && channel < effect->channels; channel++)
        effect->splices[channel].left = 0;
}

bool effect_take_tail(Effect *effect, Effect *from)
{
    if (!from->is_awake || effect_is_bypassed(effect) || !effect->row->take_tail ||
        effect->channels != from->channels)
        return false;
    effect->row->take_tail(effect, from);
    from->heir = effect_ref(effect);
    for (int channel = 0; effect->splices && channel < effect->channels; channel++)
        splice_begin(&effect->splices[channel], &from->splices[channel]);
    effect->is_awake = effect->was_loud = true;
    return true;
}

void effect_start_afresh(Effect *effect)
{
    if (!effect->splices || effect->splices->left || effect_is_bypassed(effect))
        return;
    effect_hush(effect);
    for (int channel = 0; channel < effect->channels; channel++)
        splice_begin_from_silence(&effect->splices[channel]);
}

void effect_aim(Effect *effect, bool is_wanted, bool at_once)
{
    if (effect->is_awake) {
        effect->quiet_frames =
            effect->was_loud ? 0 : effect->quiet_frames + segment_frames(effect->rate);
        effect->was_loud = false;
        if (effect->quiet_frames > effect->row->tail(effect))
            effect_hush(effect);
    }
    // A bypass keeps its latency, or the whole mix would shift in time.
    float mix = effect->values[VALUE_MIX];
    bool is_on = is_wanted && (mix > 0 || effect->latency > 0);
    // Its presence alone takes it in and out.
    spline_move(&effect->mix, is_on ? mix : effect->mix.future,
                at_once || effect_is_bypassed(effect));
    onset_move(&effect->presence, is_on, at_once);
    bool is_bypassed = effect_is_bypassed(effect);
    onset_move(&effect->intake, !is_bypassed, at_once || is_bypassed);
    if (is_bypassed && !(effect->is_awake && effect->row->keeps_tail))
        effect_hush(effect);
    else
        effect->row->set(effect, at_once || !effect->is_awake);
}

static bool is_above(const Effect *effect, float *const *channels, int count, int frames,
                     float level)
{
    for (int channel = 0; channels && channel < count; channel++)
        if (effect->kernels->peak(channels[channel], frames) > level)
            return true;
    return false;
}

static void run_row(Effect *effect, float *const *channels, const Sidechain *sidechain, Block block)
{
    effect->row->run(effect, channels, sidechain, block);
    effect->was_loud =
        effect->was_loud || is_above(effect, channels, effect->channels, block.frames, AUDIBLE);
}

static void run_on_silence(Effect *effect, Block block)
{
    memset(effect->scratch[0], 0, effect->channels * BLOCK_MAX * sizeof(float));
    run_row(effect, effect->scratch, NULL, block);
}

// Runs the part of the segment that it slept through, so that it is in the same state at any
// period.
static void wake(Effect *effect, Block block)
{
    effect->is_awake = true;
    for (int first = 0; first < block.first; first += BLOCK_MAX)
        run_on_silence(effect, (Block){first, MIN(block.first - first, BLOCK_MAX), block.segment});
}

static void run_mixed(Effect *effect, float *const *channels, const Sidechain *sidechain,
                      Block block)
{
    for (int channel = 0; channel < effect->channels; channel++)
        memcpy(effect->scratch[channel], channels[channel], block.frames * sizeof(float));
    run_row(effect, effect->scratch, sidechain, block);
    for (int channel = 0; channel < effect->channels; channel++)
        effect->kernels->blend(channels[channel], effect->scratch[channel], &effect->mix, block);
}

// The dry signal loses only what goes through the effect, so what that leaves alone does not dip.
static void run_fading(Effect *effect, float *const *channels, const Sidechain *sidechain,
                       Block block)
{
    float intake[BLOCK_MAX], wet[BLOCK_MAX];
    for (int i = 0; i < block.frames; i++) {
        float u = (float)(block.first + i) / (float)block.segment;
        intake[i] = onset_at(&effect->intake, u);
        wet[i] = onset_at(&effect->presence, u) *
                 (effect->row->applies_mix ? 1 : spline_at(&effect->mix, u));
    }
    for (int channel = 0; channel < effect->channels; channel++)
        for (int i = 0; i < block.frames; i++)
            effect->scratch[channel][i] = channels[channel][i] * intake[i];
    run_row(effect, effect->scratch, sidechain, block);
    for (int channel = 0; channel < effect->channels; channel++)
        for (int i = 0; i < block.frames; i++)
            channels[channel][i] +=
                wet[i] * (effect->scratch[channel][i] - channels[channel][i] * intake[i]);
}

void effect_run(Effect *effect, float *const *channels, const Sidechain *sidechain, Block block)
{
    if (effect_is_bypassed(effect)) {
        if (effect->is_awake)
            run_on_silence(effect, block);
        return;
    }
    for (int channel = 0; effect->splices && channel < effect->channels; channel++)
        splice_run(&effect->splices[channel], channels[channel], block.frames);
    effect->was_loud =
        effect->was_loud || is_above(effect, channels, effect->channels, block.frames, 0) ||
        (sidechain && is_above(effect, sidechain->channels, sidechain->count, block.frames, 0));
    if (!effect->is_awake && !effect->was_loud)
        return;
    if (!effect->is_awake)
        wake(effect, block);

    if (!onset_rests_at(&effect->presence, 1) || !onset_rests_at(&effect->intake, 1))
        run_fading(effect, channels, sidechain, block);
    else if (effect->row->applies_mix || spline_is_one(&effect->mix))
        run_row(effect, channels, sidechain, block);
    else
        run_mixed(effect, channels, sidechain, block);
}

bool effect_has_echoes(const Effect *effect)
{
    return effect->is_awake && effect->row->has_echoes;
}

int64_t effect_ring_frames(const Effect *effect)
{
    if (!effect->is_awake || effect_is_bypassed(effect))
        return 0;
    return effect->row->ring_frames ? effect->row->ring_frames(effect) : effect->row->tail(effect);
}
