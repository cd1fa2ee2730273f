#include "daemon/dsp/effects/lowpass.h"

#include <glib.h>
#include <math.h>

#include "daemon/dsp/kernels/ramps.h"

// Each frame of a filter waits for the one before. So the steady banks of this many rows take turns
// of four frames, and the processor works on one while another waits. A moving bank keeps it busy.
enum { BANK_ROWS = 16 };

// What a frame adds to each integrator.
typedef struct {
    vfloat band_decay, coupling, low_gain;
} Tuning;

// A filter in each lane.
typedef struct {
    const float *in[LANES];
    float *out[LANES];
    vfloat band, low;
    Tuning tuning;         // while it is not moving
    Ramps darkness, depth; // the latter is a high-pass's
    bool is_moving;
} Bank;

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
    bank->tuning = tune(bank->darkness.start);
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

TEMPLATE void bank_run(Bank *bank, Block block, int at, int end, bool is_moving, bool is_high)
{
    vfloat band = bank->band, low = bank->low;
    Tuning tuning = bank->tuning;
    Ramps darkness = bank->darkness;
    float frame_part = 1.0F / block.segment;
    vfloat u = vsplat((block.first + at) * frame_part);
    for (int i = at; i < end; i += 4) {
        vfloat columns[4];
        vload_columns(columns, bank->in, i);
        UNROLLED
        for (int k = 0; k < 4; k++) {
            if (is_moving)
                tuning = tune(RAMP_AT(darkness, u));
            vfloat lows = filter_frame(&band, &low, tuning, columns[k], is_high);
            columns[k] = is_high ? columns[k] - lows * RAMP_AT(bank->depth, u) : lows;
            u += frame_part;
        }
        vstore_columns(bank->out, i, columns);
    }
    bank->band = band;
    bank->low = low;
}

// `depths` are a high-pass's, and else NULL.
TEMPLATE void run_banks(Lowpass *const *filters, const Spline *const *depths,
                        const float *const *in, float *const *out, int count, Block block)
{
    Bank banks[BANK_ROWS / LANES], *end = banks;
    bool has_steady = false;
    for (int first = 0; first < count; first += LANES, end++) {
        bank_load(end, filters + first, in + first, out + first, MIN(count - first, LANES));
        if (depths)
            ramps_load(&end->depth, depths + first);
        if (end->is_moving)
            bank_run(end, block, 0, block.frames, true, depths);
        has_steady |= !end->is_moving;
    }
    for (int at = 0; has_steady && at < block.frames; at += 4)
        for (Bank *bank = banks; bank < end; bank++)
            if (!bank->is_moving)
                bank_run(bank, block, at, at + 4, false, depths);
    for (int first = 0; first < count; first += LANES)
        bank_save(&banks[first / LANES], filters + first, MIN(count - first, LANES));
}

static void run(Lowpass *const *filters, const float *const *in, float *const *out, int count,
                Block block)
{
    for (int first = 0; first < count; first += BANK_ROWS)
        run_banks(filters + first, NULL, in + first, out + first, MIN(count - first, BANK_ROWS),
                  block);
}

static void run_highpass(Highpass *const *filters, const float *const *in, float *const *out,
                         int count, Block block)
{
    for (int first = 0; first < count; first += BANK_ROWS) {
        int rows = MIN(count - first, BANK_ROWS);
        Lowpass *cores[BANK_ROWS];
        const Spline *depths[BANK_ROWS];
        for (int row = 0; row < BANK_ROWS; row++) {
            Highpass *filter = filters[first + MIN(row, rows - 1)];
            cores[row] = &filter->core;
            depths[row] = &filter->depth;
        }
        run_banks(cores, depths, in + first, out + first, rows, block);
    }
}

const LowpassKernels SIMD_TABLE(lowpass_kernels) = {run, run_highpass};
