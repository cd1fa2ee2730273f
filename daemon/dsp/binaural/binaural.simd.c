// The filters come before the delays, so that both ears share each load of the input.
#include "daemon/dsp/binaural/binaural.h"
#include "daemon/dsp/kernels/vector.h"

#define ALIGNED __attribute__((aligned(64)))

enum { TILE = 4 }; // vectors at once: eight sums hide the latency of a multiply-add

// For these few vectors a call to memcpy() would cost more.
static inline void copy(float *to, const float *from, int frames)
{
    for (int i = 0; i < frames; i += LANES)
        vstore(to + i, vload_once(from + i));
}

static inline void make_filters(const Hrtf *hrtf, const HrtfBlend *blend, float *restrict filters)
{
    vfloat impulse = {blend->plain};
    for (int i = 0; i < EARS * hrtf->taps; i += LANES) {
        vfloat sum = i == 0 || i == hrtf->taps ? impulse : (vfloat){0};
        UNROLLED
        for (int node = 0; node < HRTF_BLENDED; node++)
            sum += blend->weights[node] * vload(hrtf_filters(hrtf, blend->nodes[node]) + i);
        vstore(filters + i, sum);
    }
    if (blend->nearness > 1)
        near_field_shape(hrtf->near, blend->nearness, blend->rightward, filters, hrtf->taps);
}

static void make_field_filters(const Hrtf *hrtf, const Harmonics *sum, float *restrict filters)
{
    for (int i = 0; i < EARS * hrtf->field_taps; i += LANES) {
        vfloat taps = {0};
        for (int term = 0; term < sum->count; term++)
            taps += sum->weights[term] * vload(hrtf_field_filters(hrtf, sum->first + term) + i);
        vstore(filters + i, taps);
    }
}

// The filters work on pairs of quanta, and save a quarter of the multiplications (Karatsuba). With
// the taps in quanta L and H, and d the input less what it was a quantum before:
//
//     first quantum  = (L + H) * input - H * d
//     second quantum = the same first term + L * d, a quantum later
enum { PAIR = 2 * QUANTUM, QUANTUM_VECTORS = QUANTUM / LANES };
enum { FIRST_QUANTUM = 1, SECOND_QUANTUM = 2, BOTH_QUANTA = 3 };

_Static_assert(HRTF_TAP_GROUP % PAIR == 0, "the taps come in pairs of quanta");

typedef struct {
    const float *frames, *rises; // the latter is d
} Input;

typedef struct {
    int taps;
    float parts[EARS * FIELD_TAPS_MAX] ALIGNED;
    float sums[EARS * FIELD_TAPS_MAX] ALIGNED; // L + H, in the place of L
} Filters;

// Where a tile's vectors lie: in the same quantum of each of its pairs.
static inline int tile_place(int vector)
{
    return vector / QUANTUM_VECTORS * PAIR + vector % QUANTUM_VECTORS * LANES;
}

// Takes one quantum of each pair of the taps.
TEMPLATE void multiply(vfloat sums[EARS][TILE], const float *weights, int taps, const float *in,
                       int vectors)
{
    UNROLLED
    for (int i = 0; i < vectors; i++)
        sums[0][i] = sums[1][i] = (vfloat){0};
    for (int pair = 0; pair < taps; pair += PAIR) {
        for (int tap = pair; tap < pair + QUANTUM; tap++) {
            UNROLLED
            for (int i = 0; i < vectors; i++) {
                vfloat input = vload_once(in + tile_place(i) - tap);
                sums[0][i] += weights[tap] * input;
                sums[1][i] += weights[taps + tap] * input;
            }
        }
    }
}

TEMPLATE void filter_tile(const Filters *filters, Input in, float *const ears[EARS], int at,
                          int vectors, int quanta)
{
    vfloat shared[EARS][TILE], own[EARS][TILE];
    multiply(shared, filters->sums, filters->taps, in.frames + at, vectors);
    UNROLLED
    for (int half = 0; half < 2; half++) {
        if (!(quanta & 1 << half))
            continue;
        int first = at + half * QUANTUM;
        multiply(own, filters->parts + QUANTUM * !half, filters->taps, in.rises + first, vectors);
        UNROLLED
        for (int i = 0; i < EARS * vectors; i++) {
            int ear = i / vectors, v = i % vectors;
            vstore(ears[ear] + first + tile_place(v),
                   half ? shared[ear][v] + own[ear][v] : shared[ear][v] - own[ear][v]);
        }
    }
}

// Pairs lie on a grid in the segment, so a frame is rounded alike however that is cut into blocks.
static void filter(const Binaural *binaural, const Hrtf *hrtf, const BinauralRecipe *recipe,
                   Input in, float *left, float *right, Block block)
{
    Filters filters;
    filters.taps = binaural_taps(binaural, hrtf);
    if (binaural->is_field)
        make_field_filters(hrtf, &recipe->field, filters.parts);
    else
        make_filters(hrtf, &recipe->point, filters.parts);
    for (int i = 0; i < filters.taps * EARS / 2 / LANES; i++) {
        const float *part = filters.parts + tile_place(i);
        vstore(filters.sums + tile_place(i), vload(part) + vload(part + QUANTUM));
    }
    float *const ears[EARS] = {left, right};
    int at = block.first % PAIR;
    if (at)
        filter_tile(&filters, in, ears, -QUANTUM, QUANTUM_VECTORS, SECOND_QUANTUM);
    for (; at + 2 * TILE * LANES <= block.frames; at += 2 * TILE * LANES)
        filter_tile(&filters, in, ears, at, TILE, BOTH_QUANTA);
    for (; at < block.frames; at += PAIR)
        filter_tile(&filters, in, ears, at, QUANTUM_VECTORS,
                    at + PAIR <= block.frames ? BOTH_QUANTA : FIRST_QUANTUM);
}

// Brings in what is left of the old filters' output, along a smoothstep.
static void crossfade(const Binaural *binaural, const Hrtf *hrtf, Input in, float *const ears[EARS],
                      Block block)
{
    int length = MAX(block.segment / (int)binaural->motion, QUANTUM);
    int frames = MIN(length - block.first, block.frames);
    if (frames <= 0)
        return;
    float old[EARS][BLOCK_MAX] ALIGNED;
    filter(binaural, hrtf, &binaural->from, in, old[0], old[1], (Block){block.first, frames});
    for (int i = 0; i < frames; i += LANES) {
        vfloat u = (viota() + (float)(block.first + i)) * (1.0F / length);
        vfloat share = 1 - u * u * (3 - 2 * u);
        for (int ear = 0; ear < EARS; ear++) {
            vfloat now = vload(ears[ear] + i);
            vstore(ears[ear] + i, now + share * (vload(old[ear] + i) - now));
        }
    }
}

// The signal `part` of a frame before `at`: a Hermite cubic. Taking its slopes from four points
// rather than two keeps the treble, which would otherwise flutter as the delay slid.
static inline vfloat interpolate(const float *at, vfloat part)
{
    vfloat before = vload(at + 1), start = vload(at), end = vload(at - 1), after = vload(at - 2);
    vfloat start_slope = 5.0F / 6 * (end - before) - 1.0F / 6 * (after - vload(at + 2));
    vfloat end_slope = 5.0F / 6 * (after - start) - 1.0F / 6 * (vload(at - 3) - before);
    vfloat rise = end - start, bow = rise - start_slope, twist = end_slope - rise - bow;
    return start + part * (start_slope + part * (bow + (part - 1) * twist));
}

// The lanes mostly share one whole number of frames, so this takes one turn and needs no gather.
static inline vfloat read_delayed(const float *at, vfloat delay, int least, int most)
{
    vfloat out = interpolate(at - least, delay - (float)least);
    for (int whole = least + 1; whole <= most; whole++)
        out = vselect(delay >= (float)whole, interpolate(at - whole, delay - (float)whole), out);
    return out;
}

static void slide(Spline delay, const float *in, float *out, Block block)
{
    in -= BINAURAL_LATENCY;
    if (spline_is_zero(&delay)) {
        copy(out, in, block.frames);
        return;
    }
    Ramp ramp = spline_ramp(&delay);
    // The spline lies between its points, so if they share a whole number, every frame does.
    int least = (int)MIN(MIN(delay.past, delay.present), delay.future);
    if (least == (int)MAX(MAX(delay.past, delay.present), delay.future)) {
        vfloat u = vprogress(block, 0);
        ramp.start -= (float)least;
        for (int i = 0; i < block.frames; i += LANES, u += (float)LANES / block.segment)
            vstore(out + i, interpolate(in + i - least, RAMP_AT(ramp, u)));
        return;
    }
    // Where it turns within a vector, it passes the two ends by too little to matter.
    for (int i = 0; i < block.frames; i += LANES) {
        vfloat delays = RAMP_AT(ramp, vprogress(block, i));
        int first = (int)delays[0], last = (int)delays[LANES - 1];
        vstore(out + i, read_delayed(in + i, delays, MIN(first, last), MAX(first, last)));
    }
}

static void run(Binaural *binaural, const Hrtf *hrtf, const float *in, float *left, float *right,
                Block block)
{
    int taps = binaural_taps(binaural, hrtf), reach = hrtf->reach;
    float input_line[FIELD_TAPS_MAX + BLOCK_MAX] ALIGNED;
    float rise_line[FIELD_TAPS_MAX + BLOCK_MAX] ALIGNED;
    float ear_lines[EARS][HRTF_DELAY_MAX + BLOCK_MAX] ALIGNED;
    float *input = input_line + taps, *rises = rise_line + taps;
    float *const ears[EARS] = {ear_lines[0] + reach, ear_lines[1] + reach};
    float *const outs[EARS] = {left, right};

    copy(input_line, binaural->history, taps);
    copy(input, in, block.frames);
    copy(binaural->history, input_line + block.frames, taps);
    for (int i = QUANTUM - taps; i < block.frames; i += LANES)
        vstore(rises + i, vload(input + i) - vload(input + i - QUANTUM));
    filter(binaural, hrtf, &binaural->to, (Input){input, rises}, ears[0], ears[1], block);
    if (binaural->motion != BINAURAL_STILL)
        crossfade(binaural, hrtf, (Input){input, rises}, ears, block);
    for (int ear = 0; ear < EARS; ear++) {
        float *history = binaural->history + taps + ear * reach;
        copy(ear_lines[ear], history, reach);
        copy(history, ear_lines[ear] + block.frames, reach);
        slide(binaural->delays[ear], ears[ear], outs[ear], block);
    }
}

const BinauralKernels SIMD_TABLE(binaural_kernels) = {run};
