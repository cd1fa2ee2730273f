#include "daemon/dsp/effects/lowpass.h"

#include <math.h>

#include "daemon/dsp/kernels/ramps.h"

// A filter in each lane.
typedef struct {
    const float *in[LANES];
    float *out[LANES];
    vfloat band, low;
    Ramps darkness, depth; // the latter is a high-pass's
    bool is_moving;
} Bank;

// What a frame adds to each integrator.
typedef struct {
    vfloat band_decay, coupling, low_gain;
} Tuning;

static inline Tuning tune(vfloat darkness)
{
    vfloat cotangent = darkness * darkness;
    vfloat low_gain = 2 / (1 + cotangent * (cotangent + (float)M_SQRT2));
    vfloat coupling = low_gain * cotangent;
    return (Tuning){coupling * cotangent - 1, coupling, low_gain};
}

// Arranged to keep the chain from one frame to the next short, since that sets the speed.
// Returns the low-pass's output, or all that the high-pass takes away.
TEMPLATE vfloat filter_frame(vfloat *band, vfloat *low, Tuning tuning, vfloat in, bool is_high)
{
    vfloat old_band = *band, old_low = *low, error = in - old_low;
    *low = (old_low + tuning.coupling * *band) + tuning.low_gain * error;
    *band = tuning.coupling * error + tuning.band_decay * *band;
    vfloat lows = (old_low + *low) * 0.5F;
    return is_high ? lows + (old_band + *band) * (float)M_SQRT1_2 : lows;
}

// Gives the integrators what they would hold if the open filter had been running.
static void join(Lowpass *filter, const float *in)
{
    filter->band = 0;
    filter->low = in[0] - (in[1] - in[0]) / 2;
    filter->is_joining = false;
}

// Spare lanes repeat the last row, which does no harm.
TEMPLATE void bank_load(Bank *bank, Lowpass *const *filters, const float *const *in,
                        float *const *out, int count)
{
    float band[LANES], low[LANES];
    const Spline *darkness[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        int row = lane < count ? lane : count - 1;
        Lowpass *filter = filters[row];
        if (filter->is_joining)
            join(filter, in[row]);
        bank->in[lane] = in[row];
        bank->out[lane] = out[row];
        band[lane] = filter->band;
        low[lane] = filter->low;
        darkness[lane] = &filter->darkness;
    }
    bank->band = vload(band);
    bank->low = vload(low);
    bank->is_moving = ramps_load(&bank->darkness, darkness);
}

// A sample that is not finite must not silence the filter for good.
static inline void bank_save(const Bank *bank, Lowpass *const *filters, int count)
{
    vfloat band = vfinite_or_zero(bank->band), low = vfinite_or_zero(bank->low);
    for (int lane = 0; lane < count; lane++) {
        filters[lane]->band = band[lane];
        filters[lane]->low = low[lane];
    }
}

TEMPLATE void bank_run(Bank *bank, Block block, bool is_moving, bool is_high)
{
    vfloat band = bank->band, low = bank->low;
    Tuning tuning = tune(bank->darkness.start);
    float frame_part = 1.0F / block.segment;
    vfloat u = vsplat(block.first * frame_part);
    for (int i = 0; i < block.frames; i += 4) {
        vfloat columns[4];
        vload_columns(columns, bank->in, i);
        UNROLLED
        for (int k = 0; k < 4; k++) {
            if (is_moving)
                tuning = tune(RAMP_AT(bank->darkness, u));
            vfloat lows = filter_frame(&band, &low, tuning, columns[k], is_high);
            columns[k] = is_high ? columns[k] - lows * RAMP_AT(bank->depth, u) : lows;
            u += frame_part;
        }
        vstore_columns(bank->out, i, columns);
    }
    bank->band = band;
    bank->low = low;
}

static void run(Lowpass *const *filters, const float *const *in, float *const *out, int count,
                Block block)
{
    for (int first = 0; first < count; first += LANES) {
        int rows = count - first < LANES ? count - first : LANES;
        Bank bank;
        bank_load(&bank, filters + first, in + first, out + first, rows);
        if (bank.is_moving)
            bank_run(&bank, block, true, false);
        else
            bank_run(&bank, block, false, false);
        bank_save(&bank, filters + first, rows);
    }
}

static void run_highpass(Highpass *const *filters, const float *const *in, float *const *out,
                         int count, Block block)
{
    for (int first = 0; first < count; first += LANES) {
        int rows = count - first < LANES ? count - first : LANES;
        Lowpass *cores[LANES];
        const Spline *depths[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            Highpass *filter = filters[first + (lane < rows ? lane : rows - 1)];
            cores[lane] = &filter->core;
            depths[lane] = &filter->depth;
        }
        Bank bank;
        bank_load(&bank, cores, in + first, out + first, rows);
        ramps_load(&bank.depth, depths);
        if (bank.is_moving)
            bank_run(&bank, block, true, true);
        else
            bank_run(&bank, block, false, true);
        bank_save(&bank, cores, rows);
    }
}

const LowpassKernels SIMD_TABLE(lowpass_kernels) = {run, run_highpass};
