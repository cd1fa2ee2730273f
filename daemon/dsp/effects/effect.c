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
    if (!effect->scratch[0])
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
    spline_move(&effect->wet, !is_on ? 0 : effect->row->applies_mix ? 1 : mix, at_once);
    if (effect_is_bypassed(effect)) {
        effect->intake = spline_holding(0);
        effect_hush(effect);
        return;
    }
    spline_move(&effect->intake, 1, at_once);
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

// Runs the part of the segment that it slept through, so that it is in the same state at any
// period.
static void wake(Effect *effect, Block block)
{
    effect->is_awake = true;
    for (int first = 0; first < block.first; first += BLOCK_MAX) {
        memset(effect->scratch[0], 0, effect->channels * BLOCK_MAX * sizeof(float));
        effect->row->run(effect, effect->scratch, NULL,
                         (Block){first, MIN(block.first - first, BLOCK_MAX), block.segment});
    }
}

void effect_run(Effect *effect, float *const *channels, const Sidechain *sidechain, Block block)
{
    if (effect_is_bypassed(effect))
        return;
    int count = effect->channels;
    effect->was_loud =
        effect->was_loud || is_above(effect, channels, count, block.frames, 0) ||
        (sidechain && is_above(effect, sidechain->channels, sidechain->count, block.frames, 0));
    if (!effect->is_awake && !effect->was_loud)
        return;
    if (!effect->is_awake)
        wake(effect, block);

    bool is_in_place = spline_is_one(&effect->wet) && spline_is_one(&effect->intake);
    float *const *wet = is_in_place ? channels : effect->scratch;
    for (int channel = 0; channel < count && !is_in_place; channel++) {
        memcpy(wet[channel], channels[channel], block.frames * sizeof(float));
        effect->kernels->scale(wet[channel], &effect->intake, block);
    }
    effect->row->run(effect, wet, sidechain, block);
    effect->was_loud = effect->was_loud || is_above(effect, wet, count, block.frames, AUDIBLE);
    for (int channel = 0; channel < count && !is_in_place; channel++)
        effect->kernels->blend(channels[channel], wet[channel], &effect->wet, block);
}

bool effect_has_echoes(const Effect *effect)
{
    return effect->is_awake && (effect->type == EFFECT_DELAY || effect->type == EFFECT_CONVOLUTION);
}

int64_t effect_ring_frames(const Effect *effect)
{
    if (!effect->is_awake || effect->type == EFFECT_COMPRESSOR)
        return 0;
    // A plug-in is kept running for far longer than most of them ring.
    if (effect->type == EFFECT_LV2 && effect->quiet_frames > effect->rate + effect->latency)
        return 0;
    float feedback = effect->type == EFFECT_DELAY ? effect->values[VALUE_FEEDBACK] : 0;
    return (int64_t)(effect->row->tail(effect) * (feedback > 0 ? 1 - 3 / log10f(feedback) : 1));
}
