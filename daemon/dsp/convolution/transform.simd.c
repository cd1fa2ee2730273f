#include "daemon/dsp/convolution/transform.h"

#include "daemon/dsp/kernels/fir.h"

enum { BLOCK = TRANSFORM_BLOCK, SQUARE = TRANSFORM_SQUARE };

// Between the vectors at `low` and `low + span`. Their imaginary parts are `imaginary` further on.
TEMPLATE void butterfly(float *low, int span, int imaginary, vfloat cosine, vfloat sine,
                        bool is_back)
{
    float *high = low + span;
    vfloat ar = vload(low), ai = vload(low + imaginary);
    vfloat br = vload(high), bi = vload(high + imaginary);
    vfloat r = is_back ? br : br * cosine - bi * sine, i = is_back ? bi : bi * cosine + br * sine;
    vfloat dr = ar - r, di = ai - i;
    vstore(low, ar + r);
    vstore(low + imaginary, ai + i);
    vstore(high, is_back ? dr * cosine + di * sine : dr);
    vstore(high + imaginary, is_back ? di * cosine - dr * sine : di);
}

TEMPLATE void stage_above_blocks(const float *roots, float *values, int length, int span,
                                 bool is_back)
{
    for (int first = 0, node = length / (2 * span); first < length; first += 2 * span, node++) {
        vfloat cosine = vsplat(roots[node]), sine = vsplat(roots[2 * length + node]);
        for (int at = first; at < first + span; at += LANES)
            butterfly(values + at, span, length, cosine, sine, is_back);
    }
}

// On a square that has been turned, so that each lane has a block of its own.
TEMPLATE void stages_within_blocks(const float *roots, float *square, int length, bool is_back)
{
    UNROLLED
    for (int stage = 0; stage < 4; stage++) {
        int span = is_back ? 1 << stage : BLOCK / 2 >> stage;
        for (int pair = 0; pair < BLOCK / 2; pair++) {
            int row = pair / span * 2 * span + pair % span, node = (BLOCK / 2 + pair) / span;
            for (int at = 0; at < BLOCK; at += LANES)
                butterfly(square + row * BLOCK + at, span * BLOCK, length,
                          vload(roots + node * BLOCK + at),
                          vload(roots + 2 * length + node * BLOCK + at), is_back);
        }
    }
}

static void turn(float *square)
{
    float old[SQUARE];
    memcpy(old, square, sizeof old);
    for (int first = 0; first < BLOCK; first += LANES) {
        const float *rows[LANES];
        for (int lane = 0; lane < LANES; lane++)
            rows[lane] = old + (first + lane) * BLOCK;
        for (int column = 0; column < BLOCK; column += 4) {
            vfloat columns[4];
            vload_columns(columns, rows, column);
            UNROLLED
            for (int i = 0; i < 4; i++)
                vstore(square + (column + i) * BLOCK + first, columns[i]);
        }
    }
}

static void forward(const float *roots, float *values, int length)
{
    for (int span = length / 2; span >= BLOCK; span /= 2)
        stage_above_blocks(roots, values, length, span, false);
    for (int first = 0; first < length; first += SQUARE) {
        turn(values + first);
        turn(values + length + first);
        stages_within_blocks(roots + length + first, values + first, length, false);
    }
}

static void back(const float *roots, float *values, int length)
{
    for (int first = 0; first < length; first += SQUARE) {
        stages_within_blocks(roots + length + first, values + first, length, true);
        turn(values + first);
        turn(values + length + first);
    }
    for (int span = BLOCK; span < length; span *= 2)
        stage_above_blocks(roots, values, length, span, true);
}

static void add_product(float *sum, const float *a, const float *b, int length)
{
    for (int real = 0, imaginary = length; real < length; real += LANES, imaginary += LANES) {
        vfloat ar = vload_once(a + real), ai = vload_once(a + imaginary);
        vfloat br = vload_once(b + real), bi = vload_once(b + imaginary);
        vstore(sum + real, vload(sum + real) + ar * br - ai * bi);
        vstore(sum + imaginary, vload(sum + imaginary) + ar * bi + ai * br);
    }
}

const TransformKernels SIMD_TABLE(transform_kernels) = {forward, back, add_product, fir_add};
