#include "daemon/dsp/kernels/resample.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/dsp/kernels/sinc.h"

enum {
    OCTAVES = 3, // from speed 1 to RESAMPLE_SPEED_MAX
    SINCS_PER_OCTAVE = 8,
    SINCS = OCTAVES * SINCS_PER_OCTAVE + 1,
};

struct Resampler {
    int count;
    Interpolator interpolators[SINCS]; // slowest first
};

static double top_speed(int sinc)
{
    return exp2((double)sinc / SINCS_PER_OCTAVE);
}

// Every engine has the same tables, so each is made once and kept.
static const float *shared_table(int sinc)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static float *tables[SINCS];
    pthread_mutex_lock(&lock);
    if (!tables[sinc])
        tables[sinc] = sinc_table_new(top_speed(sinc));
    const float *table = tables[sinc];
    pthread_mutex_unlock(&lock);
    return table;
}

static bool add_sinc(Resampler *resampler, const ResampleKernels *kernels)
{
    double speed = top_speed(resampler->count);
    int taps = sinc_taps(speed);
    const float *table = shared_table(resampler->count);
    resampler->interpolators[resampler->count++] = (Interpolator){
        .before = taps / 2 - 1,
        .after = taps / 2,
        .fastest_step = (int32_t)ceil(ldexp(speed, POSITION_BITS)),
        .run = kernels->sinc,
        .table = table,
    };
    return table != NULL;
}

Resampler *resampler_new(SimdLevel level, bool is_sinc)
{
    const ResampleKernels *kernels = resample_kernels(level);
    Resampler *resampler = memory_resident(1, sizeof *resampler);
    if (!resampler)
        return NULL;
    if (!is_sinc) {
        *resampler = (Resampler){2, {kernels->slow_cubic, kernels->cubic}};
        return resampler;
    }
    for (int i = 0; i < SINCS; i++) {
        if (!add_sinc(resampler, kernels)) {
            resampler_free(resampler);
            return NULL;
        }
    }
    return resampler;
}

void resampler_free(Resampler *resampler)
{
    free(resampler);
}

const Interpolator *resampler_choose(const Resampler *resampler, int32_t fastest_step)
{
    int i = 0;
    while (i < resampler->count - 1 && resampler->interpolators[i].fastest_step < fastest_step)
        i++;
    return &resampler->interpolators[i];
}
