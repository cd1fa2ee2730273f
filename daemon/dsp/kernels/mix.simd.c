#include "daemon/dsp/kernels/mix.h"

#include "daemon/dsp/kernels/vector.h"

// Vectors of an output that stay in registers while every row is added to them. Tiles lie on a
// grid in the segment, so a gain is rounded alike however the segment is cut into blocks.
enum { TILE = 8, TILE_FRAMES = TILE * LANES };

// A row's share in one output. Its gain is a polynomial in the vectors since the segment began.
typedef struct {
    const float *samples;
    Ramp gain;
    float twice_bend;
} Term;

// What one output hears. Listing it first makes sparse panning as cheap as it is sparse.
typedef struct {
    int steady_count, moving_count;
    Term steady[MIX_GROUP], moving[MIX_GROUP];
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

static inline void list_terms(Terms *terms, const MixRow *rows, int row_count, int output,
                              float vector_part)
{
    int steady = 0, moving = 0;
    for (int r = 0; r < row_count; r++) {
        const Spline *gain = &rows[r].gains[output];
        if (is_all_zero_bits(gain))
            continue;
        if (spline_is_steady(gain)) {
            terms->steady[steady++] = (Term){rows[r].samples, {gain->present}};
        } else {
            Ramp ramp = spline_ramp(gain);
            ramp.slope *= vector_part;
            ramp.bend *= vector_part * vector_part;
            terms->moving[moving++] = (Term){rows[r].samples, ramp, 2 * ramp.bend};
        }
    }
    terms->steady_count = steady;
    terms->moving_count = moving;
}

// Mixes vectors `first` to `end` of the tile at frame `at` of the block, which may be negative.
TEMPLATE void mix_tile(float *output, const Terms *terms, Block block, int at, int first, int end)
{
    vfloat sums[TILE] = {0};
    UNROLLED
    for (int v = 0; v < TILE; v++)
        if (v >= first && v < end)
            sums[v] = vload(output + (at + v * LANES));
    for (const Term *term = terms->steady; term < terms->steady + terms->steady_count; term++) {
        UNROLLED
        for (int v = 0; v < TILE; v++)
            if (v >= first && v < end)
                sums[v] += vload(term->samples + (at + v * LANES)) * term->gain.start;
    }
    // Gains go on by differences: processors have adders to spare while their multipliers are busy.
    vfloat x = (viota() + (float)(block.first + at)) * (1.0F / LANES);
    for (const Term *term = terms->moving; term < terms->moving + terms->moving_count; term++) {
        vfloat gain = RAMP_AT(term->gain, x);
        vfloat step = term->gain.slope + (2 * x + 1) * term->gain.bend;
        UNROLLED
        for (int v = 0; v < TILE; v++) {
            if (v >= first && v < end)
                sums[v] += vload(term->samples + (at + v * LANES)) * gain;
            gain += step;
            step += term->twice_bend;
        }
    }
    UNROLLED
    for (int v = 0; v < TILE; v++)
        if (v >= first && v < end)
            vstore(output + (at + v * LANES), sums[v]);
}

// The commonest row of all stands still in stereo, and takes as long to fetch as to mix. Its two
// outputs share each load, and memory works on a later block meanwhile.
typedef struct {
    const float *samples, *upcoming;
    float gains[2];
} Pair;

TEMPLATE void mix_pairs_at(float *const *outputs, const Pair *pairs, int count, int at, int vectors)
{
    vfloat sums[2][TILE / 2];
    UNROLLED
    for (int i = 0; i < 2 * vectors; i++)
        sums[i % 2][i / 2] = vload(outputs[i % 2] + at + i / 2 * LANES);
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        UNROLLED
        for (int v = 0; v < vectors; v++) {
            if (v * LANES % LINE_FLOATS == 0)
                prefetch(pair->upcoming, at + v * LANES + LINE_FLOATS);
            vfloat samples = vload_once(pair->samples + at + v * LANES);
            sums[0][v] += samples * pair->gains[0];
            sums[1][v] += samples * pair->gains[1];
        }
    }
    UNROLLED
    for (int i = 0; i < 2 * vectors; i++)
        vstore(outputs[i % 2] + at + i / 2 * LANES, sums[i % 2][i / 2]);
}

static inline bool is_pair(const MixRow *row, int output_count)
{
    const Spline *gains = row->gains;
    bool is_stereo = output_count == 2 || (output_count == 3 && is_all_zero_bits(&gains[2]));
    return is_stereo && spline_is_steady(&gains[0]) && spline_is_steady(&gains[1]) &&
           gains[0].present != 0 && gains[1].present != 0;
}

// Mixes the rows that are pairs, and lists the rest. Returns how many those are.
static inline int mix_pairs(float *const *outputs, int output_count, const MixRow *rows,
                            int row_count, MixRow *rest, int frames)
{
    Pair pairs[MIX_GROUP];
    int count = 0, rest_count = 0, at = 0;
    for (const MixRow *row = rows; row < rows + row_count; row++) {
        if (is_pair(row, output_count)) {
            pairs[count++] = (Pair){row->samples,
                                    row->upcoming ? row->upcoming : row->samples,
                                    {row->gains[0].present, row->gains[1].present}};
            continue;
        }
        rest[rest_count++] = *row;
        for (int i = LINE_FLOATS; row->upcoming && i <= frames; i += LINE_FLOATS)
            prefetch(row->upcoming, i);
    }
    for (; count && at + TILE_FRAMES / 2 <= frames; at += TILE_FRAMES / 2)
        mix_pairs_at(outputs, pairs, count, at, TILE / 2);
    for (; count && at < frames; at += QUANTUM)
        mix_pairs_at(outputs, pairs, count, at, QUANTUM / LANES);
    return rest_count;
}

static void mix(float *const *outputs, int output_count, const MixRow *all, int all_count,
                Block block)
{
    MixRow rows[MIX_GROUP];
    int row_count = mix_pairs(outputs, output_count, all, all_count, rows, block.frames);
    for (int o = 0; row_count && o < output_count; o++) {
        Terms terms;
        list_terms(&terms, rows, row_count, o, (float)LANES / block.segment);
        if (terms.steady_count + terms.moving_count == 0)
            continue;
        for (int at = -(block.first % TILE_FRAMES); at < block.frames; at += TILE_FRAMES) {
            if (at >= 0 && at + TILE_FRAMES <= block.frames)
                mix_tile(outputs[o], &terms, block, at, 0, TILE);
            else
                mix_tile(outputs[o], &terms, block, at, -at / LANES, (block.frames - at) / LANES);
        }
    }
}

static void add(float *to, const float *from, int frames)
{
    for (int i = 0; i < frames; i += LANES)
        vstore(to + i, vload(to + i) + vload(from + i));
}

static void scale(float *samples, const Spline *gain, Block block)
{
    Ramp ramp = spline_ramp(gain);
    for (int i = 0; i < block.frames; i += LANES)
        vstore(samples + i, vload(samples + i) * RAMP_AT(ramp, vprogress(block, i)));
}

static void blend(float *to, const float *from, const Spline *share, Block block)
{
    Ramp ramp = spline_ramp(share);
    for (int i = 0; i < block.frames; i += LANES) {
        vfloat part = RAMP_AT(ramp, vprogress(block, i));
        vstore(to + i, vload(to + i) * (1 - part) + vload(from + i) * part);
    }
}

static float peak(const float *samples, int frames)
{
    vfloat peaks = {0};
    for (int i = 0; i < frames; i += LANES)
        peaks = vmax(vabs(vload(samples + i)), peaks);
    return vhighest(peaks);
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

const MixKernels SIMD_TABLE(mix_kernels) = {mix, add, scale, blend, peak, energy};
