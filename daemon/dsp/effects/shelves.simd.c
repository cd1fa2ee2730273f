#include "daemon/dsp/effects/shelves.h"

#include <math.h>

#include "daemon/dsp/kernels/ramps.h"

// One shelf in each lane.
typedef struct {
    vfloat band, low;
    Ramps tilt;
} Bank;

typedef struct {
    vfloat tangent, scale;       // of the integrators
    vfloat band_gain, high_gain; // what is added to the input
} Tuning;

static inline Tuning tune(vfloat tilt, float centre)
{
    vfloat root = 1 + tilt, square = root * root, tangent = centre * root;
    return (Tuning){tangent, 1 / (1 + tangent * (tangent + (float)M_SQRT2)),
                    (float)M_SQRT2 * (square - 1), square * square - 1};
}

static inline vfloat filter_frame(Bank *bank, Tuning tuning, vfloat in)
{
    vfloat high = (in - bank->low - (tuning.tangent + (float)M_SQRT2) * bank->band) * tuning.scale;
    vfloat band = bank->band + tuning.tangent * high;
    bank->band = band + tuning.tangent * high;
    bank->low += 2 * tuning.tangent * band;
    return in + tuning.band_gain * band + tuning.high_gain * high;
}

TEMPLATE void run_banks(Bank banks[SHELVES], const float *const *in, float *const *out,
                        ShelfCentres centres, Block block, bool is_moving)
{
    Bank lower = banks[0], upper = banks[1];
    Tuning tunings[] = {tune(lower.tilt.start, centres.each[0]),
                        tune(upper.tilt.start, centres.each[1])};
    float frame_part = 1.0F / block.segment;
    vfloat u = vsplat(block.first * frame_part);
    for (int i = 0; i < block.frames; i += 4) {
        vfloat columns[4];
        vload_columns(columns, in, i);
        UNROLLED
        for (int k = 0; k < 4; k++) {
            if (is_moving) {
                tunings[0] = tune(RAMP_AT(lower.tilt, u), centres.each[0]);
                tunings[1] = tune(RAMP_AT(upper.tilt, u), centres.each[1]);
            }
            columns[k] =
                filter_frame(&upper, tunings[1], filter_frame(&lower, tunings[0], columns[k]));
            u += frame_part;
        }
        vstore_columns(out, i, columns);
    }
    banks[0] = lower;
    banks[1] = upper;
}

// True if any of them moves.
static inline bool bank_load(Bank *bank, Shelves *const filters[LANES], int shelf)
{
    float band[LANES], low[LANES];
    const Spline *tilts[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        band[lane] = filters[lane]->band[shelf];
        low[lane] = filters[lane]->low[shelf];
        tilts[lane] = &filters[lane]->tilts[shelf];
    }
    bank->band = vload(band);
    bank->low = vload(low);
    return ramps_load(&bank->tilt, tilts);
}

// A sample that is not finite must not silence the filter for good.
static inline void bank_save(const Bank *bank, Shelves *const *filters, int count, int shelf)
{
    vfloat band = vfinite_or_zero(bank->band), low = vfinite_or_zero(bank->low);
    for (int lane = 0; lane < count; lane++) {
        filters[lane]->band[shelf] = band[lane];
        filters[lane]->low[shelf] = low[lane];
    }
}

static void join(Shelves *filter, float sample)
{
    for (int shelf = 0; shelf < SHELVES; shelf++) {
        filter->band[shelf] = 0;
        filter->low[shelf] = sample;
    }
    filter->is_joining = false;
}

static void run(Shelves *const *filters, const float *const *in, float *const *out, int count,
                ShelfCentres centres, Block block)
{
    for (int first = 0; first < count; first += LANES) {
        int rows = count - first < LANES ? count - first : LANES;
        Shelves *lanes[LANES];
        const float *ins[LANES];
        float *outs[LANES];
        // Spare lanes repeat the last row, which does no harm.
        for (int lane = 0; lane < LANES; lane++) {
            int row = first + (lane < rows ? lane : rows - 1);
            if (filters[row]->is_joining)
                join(filters[row], in[row][0]);
            lanes[lane] = filters[row];
            ins[lane] = in[row];
            outs[lane] = out[row];
        }
        Bank banks[SHELVES];
        bool is_moving = bank_load(&banks[0], lanes, 0);
        is_moving |= bank_load(&banks[1], lanes, 1);
        if (is_moving)
            run_banks(banks, ins, outs, centres, block, true);
        else
            run_banks(banks, ins, outs, centres, block, false);
        for (int shelf = 0; shelf < SHELVES; shelf++)
            bank_save(&banks[shelf], lanes, rows, shelf);
    }
}

const ShelfKernels SIMD_TABLE(shelf_kernels) = {run};
