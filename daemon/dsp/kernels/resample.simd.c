#include "daemon/dsp/kernels/resample.h"

#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/sinc.h"
#include "daemon/dsp/kernels/vector.h"

// A stride, followed one output at a time.
typedef struct {
    int64_t position, step, accel;
} Walk;

static inline Walk walk_begin(Stride stride)
{
    return (Walk){stride.fraction, stride.step, stride.accel};
}

static inline int64_t walk_next(Walk *walk)
{
    int64_t position = walk->position;
    walk->position += walk->step;
    walk->step += walk->accel;
    return position;
}

// The same, a vector at a time. Positions wrap round, so only their low bits mean anything.
typedef struct {
    vuint positions, steps;
    uint32_t accel;
} VectorWalk;

static inline VectorWalk vector_walk_begin(Stride stride)
{
    vuint lane = __builtin_convertvector(viota(), vuint);
    uint32_t step = stride.step, accel = stride.accel;
    return (VectorWalk){
        .positions = stride.fraction + lane * step + lane * (lane - 1) / 2 * accel,
        .steps = LANES * step + (LANES * lane + LANES * (LANES - 1) / 2) * accel,
        .accel = LANES * LANES * accel,
    };
}

static inline vuint vector_walk_next(VectorWalk *walk)
{
    vuint positions = walk->positions;
    walk->positions += walk->steps;
    walk->steps += walk->accel;
    return positions;
}

// The low `bits` of each position, as a number from 0 to 1.
static inline vfloat fractions(vuint positions, int bits)
{
    return vfrom_int((vint)(positions & ((1U << bits) - 1))) * (1.0F / (1 << bits));
}

// Prefetches what the first output will read, and returns the place from which to go on.
TEMPLATE const float *prefetch_start(const Interpolator *interpolator, const float *upcoming)
{
    for (int frame = -interpolator->before; frame < interpolator->after; frame += LINE_FLOATS)
        prefetch(upcoming, frame);
    return (const float *)((uintptr_t)upcoming + interpolator->after * sizeof *upcoming);
}

// The rest is spread over the block, since a burst would stall until memory caught up. This covers
// QUANTUM outputs from `position` on.
TEMPLATE void prefetch_quantum(const float *upcoming, int64_t position, int64_t step)
{
    int64_t frame = position >> POSITION_BITS;
    prefetch(upcoming, frame);
    prefetch(upcoming, frame + LINE_FLOATS);
    for (int line = 2; line <= step >> POSITION_BITS; line++)
        prefetch(upcoming, frame + line * LINE_FLOATS);
}

// The cubic through four frames, at `t` from the second towards the third: Newton's form.
static inline vfloat lagrange(const vfloat x[4], vfloat t)
{
    vfloat slope = x[2] - x[1];
    vfloat bend = slope - (x[1] - x[0]);
    vfloat twist = (x[3] - x[0]) - 3 * slope;
    return x[1] + t * (slope + (t * 0.5F - 0.5F) * (bend + (t * (1.0F / 3) + 1.0F / 3) * twist));
}

// For speeds at which all that a vector of outputs needs lies in two vectors of input.
enum {
    WINDOW = 2 * LANES,
    WINDOW_STEP_MAX = ((WINDOW - 4) << POSITION_BITS) / (LANES - 1),
};

static void cubic_by_lookup(const Interpolator *interpolator, float *out, const float *in,
                            const Stride *stride, int frames, const float *upcoming)
{
    upcoming = prefetch_start(interpolator, upcoming);
    VectorWalk lanes = vector_walk_begin(*stride);
    Walk starts = {stride->fraction, stride_position(*stride, LANES) - stride->fraction,
                   (int64_t)stride->accel * LANES * LANES};
    for (int i = 0; i < frames; i += LANES) {
        int64_t start = walk_next(&starts), frame = start >> POSITION_BITS;
        prefetch_quantum(upcoming, start, 0);
        vuint positions = vector_walk_next(&lanes);
        vuint index = (positions - (uint32_t)(frame << POSITION_BITS)) >> POSITION_BITS;
        vfloat x[4];
        UNROLLED
        for (int tap = 0; tap < 4; tap++)
            x[tap] = vlookup(in + frame - 1, index + tap);
        vstore(out + i, lagrange(x, fractions(positions, POSITION_BITS)));
    }
}

TEMPLATE void cubic_block(float *out, const float *in, Stride stride, int frames,
                          const float *upcoming)
{
    VectorWalk lanes = vector_walk_begin(stride);
    Walk walk = walk_begin(stride);
    for (int i = 0; i < frames; i += LANES) {
        if (i % QUANTUM == 0)
            prefetch_quantum(upcoming, walk.position, walk.step);
        const float *rows[LANES];
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            rows[lane] = in + (walk_next(&walk) >> POSITION_BITS);
        vfloat x[4];
        vload_columns(x, rows, -1);
        vstore(out + i, lagrange(x, fractions(vector_walk_next(&lanes), POSITION_BITS)));
    }
}

static void cubic(const Interpolator *interpolator, float *out, const float *in,
                  const Stride *stride, int frames, const float *upcoming)
{
    upcoming = prefetch_start(interpolator, upcoming);
    if (stride->accel == 0)
        cubic_block(out, in, (Stride){stride->fraction, stride->step, 0}, frames, upcoming);
    else
        cubic_block(out, in, *stride, frames, upcoming);
}

// A position's low bits are the way from its phase to the next.
enum { BLEND_BITS = POSITION_BITS - SINC_PHASE_BITS };

_Static_assert((int)SINC_GROUP == (int)TWIN_TAPS, "the tables are laid out for vtwin_add()");

// The output at the start of the position's phase, and what it gains by the end.
TEMPLATE vtwin convolve(const float *table, int taps, const float *in, int64_t position)
{
    const float *row = table + (position >> BLEND_BITS & (SINC_PHASES - 1)) * 2 * taps;
    in += position >> POSITION_BITS;
    vtwin twin = vtwin_empty();
    UNROLLED
    for (int tap = 0; tap < SINC_TAPS_MIN; tap += SINC_GROUP)
        vtwin_add(&twin, in + tap, row + 2 * tap);
    for (int tap = SINC_TAPS_MIN; tap < taps; tap += SINC_GROUP)
        vtwin_add(&twin, in + tap, row + 2 * tap);
    return twin;
}

TEMPLATE void sinc_block(const float *table, int taps, float *out, const float *in, Stride stride,
                         int frames, const float *upcoming)
{
    VectorWalk lanes = vector_walk_begin(stride);
    Walk walk = walk_begin(stride);
    for (int i = 0; i < frames; i += LANES) {
        if (i % QUANTUM == 0)
            prefetch_quantum(upcoming, walk.position, walk.step);
        vtwin packed[QUADS];
        UNROLLED
        for (int quad = 0; quad < QUADS; quad++) {
            vtwin twins[4];
            UNROLLED
            for (int k = 0; k < 4; k++)
                twins[k] = convolve(table, taps, in, walk_next(&walk));
            packed[quad] = vtwin_pack(twins);
        }
        vfloat totals[2];
        vtwin_total(totals, packed);
        vstore(out + i, totals[0] + fractions(vector_walk_next(&lanes), BLEND_BITS) * totals[1]);
    }
}

// The two shortest filters serve every speed up to 1.5.
static void sinc(const Interpolator *interpolator, float *out, const float *in,
                 const Stride *stride, int frames, const float *upcoming)
{
    const float *table = interpolator->table;
    int taps = interpolator->before + 1 + interpolator->after;
    in -= interpolator->before;
    upcoming = prefetch_start(interpolator, upcoming);
    if (taps == SINC_TAPS_MIN)
        sinc_block(table, SINC_TAPS_MIN, out, in, *stride, frames, upcoming);
    else if (taps == SINC_TAPS_MIN + SINC_GROUP)
        sinc_block(table, SINC_TAPS_MIN + SINC_GROUP, out, in, *stride, frames, upcoming);
    else
        sinc_block(table, taps, out, in, *stride, frames, upcoming);
}

const ResampleKernels SIMD_TABLE(resample_kernels) = {
    .slow_cubic = {.before = 1,
                   .after = WINDOW - 2,
                   .fastest_step = VLOOKUP_IS_FAST ? WINDOW_STEP_MAX : 0,
                   .run = cubic_by_lookup},
    .cubic = {.before = 1,
              .after = 2,
              .fastest_step = RESAMPLE_SPEED_MAX << POSITION_BITS,
              .run = cubic},
    .sinc = sinc,
};
