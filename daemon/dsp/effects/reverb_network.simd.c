// The reverb's signal path, with consecutive frames in the lanes of each vector.
#include "daemon/dsp/effects/reverb_network.h"

#include "daemon/dsp/kernels/vector.h"

static const float AUDIBLE = 3.2e-6F; // -110 dB

// Added wherever a signal could otherwise decay into denormal numbers: -300 dB.
static const float FLOOR = 1e-15F;

// Moves the lanes up by `n`, bringing in zeros.
#define FROM(lane, n) ((lane) < (n) ? LANES + (lane) : (lane) - (n))
#define FROM4(lane, n) FROM(lane, n), FROM((lane) + 1, n), FROM((lane) + 2, n), FROM((lane) + 3, n)
#if LANES == 4
#define FROM_ALL(n) FROM4(0, n)
#elif LANES == 8
#define FROM_ALL(n) FROM4(0, n), FROM4(4, n)
#else
#define FROM_ALL(n) FROM4(0, n), FROM4(4, n), FROM4(8, n), FROM4(12, n)
#endif
#define DELAYED(v, n) __builtin_shufflevector(v, (vfloat){0}, FROM_ALL(n))

// The block's frames as they were written `delay` frames ago.
static inline float *ring_at(const ReverbRing *ring, Block block, int delay)
{
    int at = ring->head + block.first - delay;
    return ring->frames + (at < 0 ? at + ring->size : at);
}

// Follows the writing of a block.
static inline void ring_commit(const ReverbRing *ring, Block block)
{
    if (ring->head > 0)
        return;
    float *written = ring_at(ring, block, 0);
    for (int at = 0; at < block.frames; at += LANES)
        vstore(written + ring->size + at, vload(written + at));
}

// Multiplies by a Hadamard matrix, and so multiplies the power by 16.
TEMPLATE void mix(vfloat v[REVERB_LINES])
{
    UNROLLED
    for (int span = 1; span < REVERB_LINES; span *= 2) {
        UNROLLED
        for (int pair = 0; pair < REVERB_LINES / 2; pair++) {
            int i = pair / span * 2 * span + pair % span;
            vfloat a = v[i], b = v[i + span];
            v[i] = a + b;
            v[i + span] = a - b;
        }
    }
}

// y[n] = x[n] + pole * y[n - 1] across the lanes, from rest, in a few steps that double in reach.
static inline vfloat one_pole(vfloat x, const float *pole_powers)
{
    x += DELAYED(x, 1) * pole_powers[1];
    x += DELAYED(x, 2) * pole_powers[2];
#if LANES > 4
    x += DELAYED(x, 4) * pole_powers[4];
#endif
#if LANES > 8
    x += DELAYED(x, 8) * pole_powers[8];
#endif
    return x;
}

// The loops would magnify an offset, so the input loses its own.
static bool take_input(ReverbNetwork *network, const float *in, Block block)
{
    const ReverbRing *predelay = &network->predelay;
    const float *powers = network->offset_powers;
    vfloat fading = vload(powers + 1), last = vsplat(network->offset);
    float *to = ring_at(predelay, block, 0);
    vint audible = {0};
    for (int at = 0; at < block.frames; at += LANES) {
        vfloat x = (in ? vload(in + at) : vsplat(0)) + FLOOR;
        // One NaN or infinity would go round the loop for ever.
        x = (vfloat)((vint)x & (vabs(x) < 1e9F));
        vfloat from_rest = one_pole(x * (1 - powers[1]), powers);
        vfloat varying = x - (from_rest + last * fading);
        last = vsplat(from_rest[LANES - 1]) + last * powers[LANES];
        vstore(to + at, varying + FLOOR);
        audible |= vmax(vabs(x), vabs(varying)) > AUDIBLE;
    }
    network->offset = last[0];
    ring_commit(predelay, block);
    return vany(audible);
}

// In place. They run side by side, since each waits for what it has only just stored.
static void smear(const ReverbAllpass *allpasses, float *samples, Block block)
{
    const float gain = 0.55F;
    for (int at = 0; at < block.frames; at += LANES) {
        Block here = {block.first + at, LANES, block.segment};
        vfloat x = vload(samples + at);
        UNROLLED
        for (int i = 0; i < REVERB_ALLPASSES; i++) {
            const ReverbRing *ring = &allpasses[i].ring;
            vfloat delayed = vload(ring_at(ring, here, allpasses[i].delay));
            vfloat kept = x + delayed * gain;
            vstore(ring_at(ring, here, 0), kept);
            ring_commit(ring, here);
            x = delayed - kept * gain;
        }
        vstore(samples + at, x);
    }
}

static void predelay(const ReverbNetwork *network, Block block)
{
    const float *old = ring_at(&network->predelay, block, network->old_predelay);
    const float *new = ring_at(&network->predelay, block, network->new_predelay);
    float *to = ring_at(&network->input, block, 0);
    Ramp blend = spline_ramp(&network->predelay_blend), gain = spline_ramp(&network->input_gain);
    for (int at = 0; at < block.frames; at += LANES) {
        vfloat u = vprogress(block, at), share = RAMP_AT(blend, u);
        vstore(to + at,
               (vload(old + at) * (1 - share) + vload(new + at) * share) * RAMP_AT(gain, u));
    }
    smear(network->allpasses, to, block);
    ring_commit(&network->input, block);
}

static void diffuse(const ReverbNetwork *network, Block block)
{
    // Signs as unlike every row of the matrix as can be, so that bass spreads evenly over the
    // lines.
    const unsigned inverted = 0x7888;
    const float *from[REVERB_LINES];
    float *to[REVERB_LINES];
    for (int i = 0; i < REVERB_LINES; i++) {
        from[i] = ring_at(&network->input, block, network->lines[i].tap);
        to[i] = ring_at(&network->lines[i].diffuser, block, 0);
    }
    for (int at = 0; at < block.frames; at += LANES) {
        vfloat v[REVERB_LINES];
        UNROLLED
        for (int i = 0; i < REVERB_LINES; i++)
            v[i] = inverted >> i & 1 ? -vload(from[i] + at) : vload(from[i] + at);
        mix(v);
        UNROLLED
        for (int i = 0; i < REVERB_LINES; i++)
            vstore(to[i] + at, v[i]);
    }
    for (int i = 0; i < REVERB_LINES; i++)
        ring_commit(&network->lines[i].diffuser, block);
}

// One line's way into the last mix: what comes round its loop, less the losses, and new sound.
TEMPLATE void gather(const ReverbNetwork *network, ReverbLine *line, Block block, int shelves,
                     bool moving, float *restrict to)
{
    const float *before = ring_at(&line->loop, block, line->loop_delay + 1);
    const float *fresh = ring_at(&line->diffuser, block, line->diffuser_delay);
    Ramp gain = spline_ramp(&line->gain), shelf[REVERB_SHELVES];
    vfloat fading[REVERB_SHELVES], last[REVERB_SHELVES];
    float powers[REVERB_SHELVES][QUANTUM + 1];
    memcpy(powers, network->pole_powers, sizeof powers);
    UNROLLED
    for (int i = 0; i < shelves; i++) {
        shelf[i] = spline_ramp(&line->shelves[i]);
        fading[i] = vload(powers[i] + 1);
        last[i] = vsplat(line->highpasses[i]);
    }
    for (int at = 0; at < block.frames; at += LANES) {
        vfloat x = vload(before + at + 1), u = vprogress(block, at);
        vfloat rise = x - vload(before + at) + FLOOR;
        UNROLLED
        for (int i = 0; i < shelves; i++) {
            vfloat from_rest = one_pole(rise, powers[i]);
            vfloat highs = from_rest + last[i] * fading[i];
            last[i] = vsplat(from_rest[LANES - 1]) + last[i] * powers[i][LANES];
            x -= highs * (moving ? RAMP_AT(shelf[i], u) : vsplat(shelf[i].start));
        }
        vstore(to + at, x * (moving ? RAMP_AT(gain, u) : vsplat(gain.start)) + vload(fresh + at));
    }
    UNROLLED
    for (int i = 0; i < shelves; i++)
        line->highpasses[i] = last[i][0];
}

static bool circulate(ReverbNetwork *network, Block block)
{
    _Alignas(vfloat) float gathered[REVERB_LINES][BLOCK_MAX];
    float *to[REVERB_LINES];
    for (int i = 0; i < REVERB_LINES; i++) {
        ReverbLine *line = &network->lines[i];
        bool is_steady = spline_is_steady(&line->gain) &&
                         spline_is_steady(&line->shelves[SHELF_HIGH]) &&
                         spline_is_steady(&line->shelves[SHELF_LOW]);
        if (network->is_banded && is_steady)
            gather(network, line, block, REVERB_SHELVES, false, gathered[i]);
        else if (network->is_banded)
            gather(network, line, block, REVERB_SHELVES, true, gathered[i]);
        else if (is_steady)
            gather(network, line, block, 1, false, gathered[i]);
        else
            gather(network, line, block, 1, true, gathered[i]);
        to[i] = ring_at(&line->loop, block, 0);
    }

    vint audible = {0};
    for (int at = 0; at < block.frames; at += LANES) {
        vfloat v[REVERB_LINES];
        UNROLLED
        for (int i = 0; i < REVERB_LINES; i++)
            v[i] = vload(gathered[i] + at);
        mix(v);
        UNROLLED
        for (int i = 0; i < REVERB_LINES; i++)
            vstore(to[i] + at, v[i]);
        // Every line is a mix of all of them, so two speak for the rest.
        audible |= (vabs(v[0]) > AUDIBLE) | (vabs(v[REVERB_LINES - 1]) > AUDIBLE);
    }
    for (int i = 0; i < REVERB_LINES; i++)
        ring_commit(&network->lines[i].loop, block);
    return vany(audible);
}

static void add_group(const ReverbNetwork *network, int group, float *const *out, int outputs,
                      Block block)
{
    const float *from[REVERB_LINES];
    for (int i = 0; i < REVERB_LINES; i++)
        from[i] = ring_at(&network->lines[i].loop, block, network->lines[i].output_delays[group]);
    for (int at = 0; at < block.frames; at += LANES) {
        vfloat v[REVERB_LINES];
        UNROLLED
        for (int i = 0; i < REVERB_LINES; i++)
            v[i] = vload(from[i] + at);
        mix(v);
        UNROLLED
        for (int i = 0; i < REVERB_LINES; i++)
            if (i < outputs)
                vstore(out[i] + at, vload(out[i] + at) + v[i] * 0.25F);
    }
}

static bool run(ReverbNetwork *network, const float *in, float *const *out, int outputs,
                Block block)
{
    bool input_audible = take_input(network, in, block);
    predelay(network, block);
    diffuse(network, block);
    bool tail_audible = circulate(network, block);
    for (int first = REVERB_LINES; first < outputs; first += REVERB_LINES)
        add_group(network, first / REVERB_LINES, out + first, outputs - first, block);
    for (int i = 0; i < outputs && i < REVERB_LINES; i++) {
        const float *tail = ring_at(&network->lines[i].loop, block, 0);
        float *to = out[i];
        for (int at = 0; at < block.frames; at += LANES)
            vstore(to + at, vload(to + at) + vload(tail + at));
    }
    return input_audible || tail_audible;
}

const ReverbKernels SIMD_TABLE(reverb_kernels) = {run};
