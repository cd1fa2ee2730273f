#include "daemon/dsp/kernels/echo.h"

#include "daemon/dsp/kernels/vector.h"

// Frames here count from the start of the segment, in the ring. This segment's signal is written
// from `last_lead` to `segment + lead`, and the gains and the delay take that stretch to move. All
// follows from a frame's number, so the blocks cannot be heard.
TEMPLATE void add_to(const EchoRing *ring, const Echo *echo, const float *in, Block block,
                     int channels, bool slides)
{
    int origin = echo->delay.last_lead, span = block.segment + echo->delay.lead - origin;
    int first = block.first + echo->delay.lead, end = first + block.frames;
    first = block.first == 0 || first < origin ? origin : first;
    float pace = 1 / (float)(span > 0 ? span : 1),
          slide = (echo->delay.to - echo->delay.from) * pace;
    int base = (int)echo->delay.from, head = ring->head, mask = ring->size - 1;
    float fraction = echo->delay.from - (float)base;
    in -= block.first + base;

    Ramp gains[ECHO_CHANNELS_MAX];
    float *to[ECHO_CHANNELS_MAX];
    UNROLLED
    for (int c = 0; c < channels; c++) {
        gains[c] = spline_ramp(&echo->gains[c]);
        gains[c].slope *= pace;
        gains[c].bend *= pace * pace;
        to[c] = ring->channels[c];
    }
    // In 1/65536 of a frame: the delay beyond `base` in the middle of a quantum.
    int step = (int)(slide * 65536), middle = (int)(fraction * 65536) + step * (QUANTUM / 2);
    int fewest = echo->delay.lead - base;
    vfloat elapsed = viota() + (float)(first - origin);
    for (int quantum = first; quantum < end; quantum += QUANTUM) {
        // One whole delay serves a quantum, so its ends may reach a little past their two frames.
        int whole = (middle + step * (quantum - origin)) >> 16, at = (head + quantum) & mask;
        whole = whole > fewest ? whole : fewest;
        UNROLLED
        for (int lane = 0; lane < QUANTUM; lane += LANES, elapsed += LANES) {
            const float *from = in + quantum + lane - (slides ? whole : 0);
            vfloat x = vload(from);
            if (slides)
                x += (vload(from - 1) - x) * (elapsed * slide + (fraction - (float)whole));
            UNROLLED
            for (int c = 0; c < channels; c++)
                vstore(to[c] + at + lane,
                       vload(to[c] + at + lane) + x * RAMP_AT(gains[c], elapsed));
        }
    }
}

TEMPLATE void add_to_any(const EchoRing *ring, const Echo *echo, const float *in, Block block,
                         bool slides)
{
    if (ring->channel_count == 1)
        add_to(ring, echo, in, block, 1, slides);
    else if (ring->channel_count == 2)
        add_to(ring, echo, in, block, 2, slides);
    else
        add_to(ring, echo, in, block, ECHO_CHANNELS_MAX, slides);
}

static void add(const EchoRing *ring, const Echo *echo, const float *in, Block block)
{
    if (echo->delay.from == echo->delay.to && echo->delay.from == (float)(int)echo->delay.from)
        add_to_any(ring, echo, in, block, false);
    else
        add_to_any(ring, echo, in, block, true);
}

const EchoKernels SIMD_TABLE(echo_kernels) = {add};
