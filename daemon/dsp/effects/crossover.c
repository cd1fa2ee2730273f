#include "daemon/dsp/effects/crossover.h"

#include <stdalign.h>
#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/dsp/effects/lowpass.h"
#include "daemon/dsp/kernels/mix.h"

enum { STAGES = 2 };         // of two-pole Butterworth filters
enum { RINGING_CYCLES = 2 }; // in which those fall by 60 dB

static const float FAINTEST = 1e-7F;

// The filters are linear, so one low-pass serves the sum of all speakers.
struct Crossover {
    alignas(64) float lows[BLOCK_MAX];
    const Rig *rig;
    const MixKernels *mix;
    const LowpassKernels *filters;
    int rate;
    bool is_on;
    Spline shares[SPEAKERS_MAX]; // of the lows
    Lowpass lowpasses[STAGES];
    Highpass highpasses[STAGES][SPEAKERS_MAX];
};

Crossover *crossover_new(const Rig *rig, int rate, SimdLevel simd)
{
    Crossover *crossover = memory_resident(1, sizeof *crossover);
    if (crossover)
        *crossover = (Crossover){
            .rig = rig, .mix = mix_kernels(simd), .filters = lowpass_kernels(simd), .rate = rate};
    return crossover;
}

void crossover_free(Crossover *crossover)
{
    free(crossover);
}

static void aim_stage(Crossover *crossover, int stage, float hz, bool at_once)
{
    if (at_once || !crossover->is_on)
        lowpass_reset(&crossover->lowpasses[stage], at_once ? hz : LOWPASS_LOWEST_HZ,
                      crossover->rate);
    lowpass_aim(&crossover->lowpasses[stage], hz, crossover->rate);
    for (int i = 0; i < crossover->rig->main_count; i++) {
        if (at_once)
            highpass_reset(&crossover->highpasses[stage][i], hz, crossover->rate);
        highpass_aim(&crossover->highpasses[stage][i], hz, crossover->rate);
    }
}

// The lows come in as they are taken out. They add up in step, so the shares add up to 1.
void crossover_aim(Crossover *crossover, float hz, bool at_once)
{
    const Rig *rig = crossover->rig;
    int subwoofers = rig->count - rig->main_count;
    if (!subwoofers || (hz <= HIGHPASS_OFF_HZ && !crossover->is_on))
        return;
    for (int stage = 0; stage < STAGES; stage++)
        aim_stage(crossover, stage, hz, at_once);
    crossover->is_on = !highpass_is_off(crossover->highpasses[0]);
    for (int i = 0; i < rig->count; i++)
        if (rig->channels[i].role == ROLE_LFE)
            crossover->shares[i] = spline_times(crossover->highpasses[0][0].depth,
                                                spline_holding(1 / (float)subwoofers));
}

void crossover_run(Crossover *crossover, float *const *channels, Block block)
{
    if (!crossover->is_on)
        return;
    const Rig *rig = crossover->rig;
    float *lows = memset(crossover->lows, 0, block.frames * sizeof(float)), *mains[SPEAKERS_MAX];
    for (int i = 0; i < rig->main_count; i++)
        crossover->mix->add(lows, mains[i] = channels[rig->mains[i]], block.frames);
    for (int stage = 0; stage < STAGES; stage++) {
        Highpass *highpasses[SPEAKERS_MAX];
        for (int i = 0; i < rig->main_count; i++)
            highpasses[i] = &crossover->highpasses[stage][i];
        crossover->filters->run_highpass(highpasses, (const float *const *)mains, mains,
                                         rig->main_count, block);
        crossover->filters->run((Lowpass *[]){&crossover->lowpasses[stage]},
                                (const float *[]){lows}, &lows, 1, block);
    }
    crossover->mix->mix(channels, rig->count, &(MixRow){lows, crossover->shares}, 1, block);
}

int crossover_ring_frames(const Crossover *crossover)
{
    const Lowpass *last = &crossover->lowpasses[STAGES - 1];
    bool rings = crossover->is_on && fabsf(last->band) + fabsf(last->low) > FAINTEST;
    return rings ? (int)((float)(RINGING_CYCLES * crossover->rate) /
                         fmaxf(last->hz, LOWPASS_LOWEST_HZ))
                 : 0;
}
