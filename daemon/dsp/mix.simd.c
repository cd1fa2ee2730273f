#include "daemon/dsp/mix.h"

#include "daemon/dsp/vector.h"

// Vectors of an output that stay in registers while every row is added to them.
enum { TILE = 4 };

// A row's share in one output. Its gain is the spline as a polynomial in the part of the segment
// that has passed.
typedef struct {
    const float *samples;
    float gain, slope, bend;
} Term;

// What one output hears. Listing it first makes sparse panning as cheap as it is sparse.
typedef struct {
    int steady_count, moving_count;
    Term steady[MIX_BATCH], moving[MIX_BATCH];
} Terms;

// With many speakers, most gains are zero, and testing their bits is the fastest way past them.
static inline bool is_all_zero_bits(const Spline *gain)
{
    uint64_t first_two;
    uint32_t last;
    memcpy(&first_two, gain, sizeof first_two);
    memcpy(&last, &gain->future, sizeof last);
    return (first_two | last) == 0;
}

static inline void list_terms(Terms *terms, const MixRow *rows, int row_count, int output)
{
    int steady = 0, moving = 0;
    for (int r = 0; r < row_count; r++) {
        const Spline *gain = &rows[r].gains[output];
        if (is_all_zero_bits(gain))
            continue;
        if (spline_is_steady(gain)) {
            terms->steady[steady++] = (Term){.samples = rows[r].samples, .gain = gain->present};
        } else {
            float slope = gain->present - gain->past;
            terms->moving[moving++] = (Term){rows[r].samples, (gain->past + gain->present) / 2,
                                             slope, (gain->future - gain->present - slope) / 2};
        }
    }
    terms->steady_count = steady;
    terms->moving_count = moving;
}

TEMPLATE void mix_tile(float *output, const Terms *terms, Block block, int at, int vectors)
{
    vfloat sums[TILE], u[TILE];
    UNROLLED
    for (int v = 0; v < vectors; v++) {
        sums[v] = vload(output + at + v * LANES);
        u[v] = (viota() + (float)(v * LANES) + (float)(block.first + at)) * (1.0F / block.segment);
    }
    for (const Term *term = terms->steady; term < terms->steady + terms->steady_count; term++) {
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[v] += vload(term->samples + at + v * LANES) * term->gain;
    }
    for (const Term *term = terms->moving; term < terms->moving + terms->moving_count; term++) {
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[v] += vload(term->samples + at + v * LANES) *
                       (term->gain + u[v] * (term->slope + u[v] * term->bend));
    }
    UNROLLED
    for (int v = 0; v < vectors; v++)
        vstore(output + at + v * LANES, sums[v]);
}

// An aligned row is most likely a buffer that was just written. Any other lies in a sample, far
// from the cache. A short block is over before memory can answer, so it asks for the next one.
TEMPLATE void prefetch_rows(const MixRow *rows, int row_count, int frames)
{
    int ahead = frames < BLOCK_MAX / 2 ? frames : 0;
    for (int r = 0; r < row_count; r++) {
        if ((uintptr_t)rows[r].samples % (LINE_FLOATS * sizeof(float)) == 0)
            continue;
        for (int i = 0; i <= frames; i += LINE_FLOATS)
            prefetch(rows[r].samples, ahead + i);
    }
}

static void mix(float *const *outputs, int output_count, const MixRow *rows, int row_count,
                Block block)
{
    prefetch_rows(rows, row_count, block.frames);
    for (int o = 0; o < output_count; o++) {
        Terms terms;
        list_terms(&terms, rows, row_count, o);
        if (terms.steady_count + terms.moving_count == 0)
            continue;
        int at = 0;
        for (; at + TILE * LANES <= block.frames; at += TILE * LANES)
            mix_tile(outputs[o], &terms, block, at, TILE);
        for (; at < block.frames; at += LANES)
            mix_tile(outputs[o], &terms, block, at, 1);
    }
}

static void add(float *to, const float *from, int frames)
{
    for (int i = 0; i < frames; i += LANES)
        vstore(to + i, vload(to + i) + vload(from + i));
}

static float peak(const float *samples, int frames)
{
    vfloat peaks = {0};
    for (int i = 0; i < frames; i += LANES)
        peaks = vmax(vabs(vload(samples + i)), peaks);
    float highest = 0;
    for (int lane = 0; lane < LANES; lane++)
        highest = peaks[lane] > highest ? peaks[lane] : highest;
    return highest;
}

static float energy(const float *samples, int frames)
{
    vfloat sums = {0};
    for (int i = 0; i < frames; i += LANES)
        sums += vload(samples + i) * vload(samples + i);
    float sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum;
}

const MixKernels SIMD_TABLE(mix_kernels) = {mix, add, peak, energy};
