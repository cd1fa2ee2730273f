// Echoes: a signal is added, delayed, to channels that are read later.
//
// The delay is on the writing side. So a sound needs no delay line of its own, only its last few
// frames, and its echoes outlive it.
#pragma once

#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/simd.h"
#include "daemon/dsp/kernels/spline.h"

enum {
    ECHO_CHANNELS_MAX = 4,
    ECHO_HISTORY = 3 * QUANTUM, // the frames before a block that its echoes may read
};

// The most that a delay may change in a frame, which shifts the pitch by half a semitone.
#define ECHO_SLIDE_MAX (1.0F / 32)

typedef struct {
    float *channels[ECHO_CHANNELS_MAX];
    int channel_count;
    int size; // frames, a power of two
    int head; // where this segment starts
} EchoRing;

typedef struct {
    float from, to; // frames, as this segment begins and ends
    // Whole quanta are written, this far ahead of what is given: in the last segment and this.
    int last_lead, lead;
} EchoDelay;

typedef struct {
    EchoDelay delay;
    Spline gains[ECHO_CHANNELS_MAX];
} Echo;

static inline int echo_lead(float delay)
{
    return (int)delay / QUANTUM * QUANTUM;
}

// For one whose gains have been 0 until now.
static inline void echo_place(EchoDelay *echo, float delay)
{
    echo->from = echo->to = delay;
    echo->last_lead = echo->lead = echo_lead(delay);
}

// Begins the next segment. A whole delay that stands still is exact.
static inline void echo_slide(EchoDelay *echo, float delay)
{
    echo->from = echo->to;
    echo->to = delay;
    echo->last_lead = echo->lead;
    // A longer lead is taken a quantum at a time, and only once the delay has passed it.
    int lead = echo_lead(delay < echo->from ? delay : echo->from);
    echo->lead = lead < echo->last_lead + QUANTUM ? lead : echo->last_lead + QUANTUM;
}

typedef struct {
    // `in` points to the block's first frame, with ECHO_HISTORY frames before it. Every delay must
    // be a segment and a quantum shorter than the ring.
    void (*add)(const EchoRing *ring, const Echo *echo, const float *in, Block block);
} EchoKernels;

SIMD_DECLARE(EchoKernels, echo_kernels);
