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

TEMPLATE void filter_tile(const float *filters, int taps, const float *in, float *left,
                          float *right, int vectors)
{
    vfloat lefts[TILE] = {0}, rights[TILE] = {0};
    for (int tap = 0; tap < taps; tap++) {
        UNROLLED
        for (int i = 0; i < vectors; i++) {
            vfloat input = vload_once(in + i * LANES - tap);
            lefts[i] += filters[tap] * input;
            rights[i] += filters[taps + tap] * input;
        }
    }
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        vstore(left + i * LANES, lefts[i]);
        vstore(right + i * LANES, rights[i]);
    }
}

static void filter(const Binaural *binaural, const Hrtf *hrtf, const BinauralRecipe *recipe,
                   const float *in, float *const ears[EARS], int frames)
{
    float filters[EARS * FIELD_TAPS_MAX] ALIGNED;
    if (binaural->is_field)
        make_field_filters(hrtf, &recipe->field, filters);
    else
        make_filters(hrtf, &recipe->point, filters);
    float *left = ears[0], *right = ears[1];
    int taps = binaural_taps(binaural, hrtf), i = 0;
    for (; i + TILE * LANES <= frames; i += TILE * LANES)
        filter_tile(filters, taps, in + i, left + i, right + i, TILE);
    for (; i < frames; i += LANES)
        filter_tile(filters, taps, in + i, left + i, right + i, 1);
}

// Brings in what is left of the old filters' output, along a smoothstep.
static void crossfade(const Binaural *binaural, const Hrtf *hrtf, const float *in,
                      float *const ears[EARS], Block block)
{
    int length = binaural->motion == BINAURAL_LEAPING ? block.segment : block.segment / 4;
    length = MAX(length, QUANTUM);
    int frames = MIN(length - block.first, block.frames);
    if (binaural->motion == BINAURAL_STILL || frames <= 0)
        return;
    float old[EARS][BLOCK_MAX] ALIGNED;
    filter(binaural, hrtf, &binaural->from, in, (float *[]){old[0], old[1]}, frames);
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
        for (int i = 0; i < block.frames; i += LANES)
            vstore(out + i,
                   interpolate(in + i - least, RAMP_AT(ramp, vprogress(block, i)) - (float)least));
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
    float ear_lines[EARS][HRTF_DELAY_MAX + BLOCK_MAX] ALIGNED;
    float *input = input_line + taps;
    float *const ears[EARS] = {ear_lines[0] + reach, ear_lines[1] + reach};
    float *const outs[EARS] = {left, right};

    copy(input_line, binaural->history, taps);
    copy(input, in, block.frames);
    copy(binaural->history, input_line + block.frames, taps);
    filter(binaural, hrtf, &binaural->to, input, ears, block.frames);
    crossfade(binaural, hrtf, input, ears, block);
    for (int ear = 0; ear < EARS; ear++) {
        float *history = binaural->history + taps + ear * reach;
        copy(ear_lines[ear], history, reach);
        copy(history, ear_lines[ear] + block.frames, reach);
        slide(binaural->delays[ear], ears[ear], outs[ear], block);
    }
}

const BinauralKernels SIMD_TABLE(binaural_kernels) = {run};
