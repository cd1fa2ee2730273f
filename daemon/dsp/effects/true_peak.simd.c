#include "daemon/dsp/effects/true_peak.h"

#include "daemon/dsp/kernels/fir.h"

// The top of the parabola through three points, if the middle one is the highest. Four points a
// frame would alone miss 0.7 dB of the highest frequencies.
static inline vfloat crest(vfloat before, vfloat middle, vfloat after)
{
    vfloat tilt = after - before, bend = vabs(2 * middle - before - after);
    vint is_top = vabs(tilt) < bend;
    return vabs(middle) + (vfloat)(is_top & (vint)(tilt * tilt / (8 * bend + 1e-30F)));
}

static void find(const TruePeak *design, float *peaks, const float *samples, int frames)
{
    float between[TRUE_PEAK_PHASES - 1][QUANTUM + BLOCK_MAX];
    for (int phase = 0; phase < TRUE_PEAK_PHASES - 1; phase++) {
        // Only the last phase is wanted for the frame before the first.
        int early = phase == TRUE_PEAK_PHASES - 2 ? QUANTUM : 0;
        float *to = memset(between[phase] + QUANTUM - early, 0, (early + frames) * sizeof(float));
        fir_add(to, samples + design->reach - early, design->taps[phase], 2 * design->reach,
                early + frames);
    }
    for (int at = 0; at < frames; at += LANES) {
        const vfloat points[] = {
            vload(between[2] + QUANTUM + at - 1), vload(samples + at),
            vload(between[0] + QUANTUM + at),     vload(between[1] + QUANTUM + at),
            vload(between[2] + QUANTUM + at),     vload(samples + at + 1),
        };
        vfloat peak = {0};
        UNROLLED
        for (int i = 0; i < TRUE_PEAK_PHASES; i++)
            peak = vmax(crest(points[i], points[i + 1], points[i + 2]), peak);
        vstore(peaks + at, peak);
    }
}

const TruePeakKernels SIMD_TABLE(true_peak_kernels) = {find};
