// The signal path of the reverb, shared by its controls and its vector code.
//
//   in -> predelay -> smear -> 16 taps -> mix -> 16 short delays -> (+) -> mix -+-> 16 outputs
//                                                                    ^          |
//                                                                    +- losses <- 16 long delays
//
// Each mix is a Hadamard matrix, so one impulse is 256 echoes in every output before any feedback.
// The smear takes out 0 Hz, and has all-passes that fill the gaps between those echoes. Each
// further 16 outputs are another mix of the first 16, at delays of their own.
//
// Every long delay is longer than a block, which lets each stage run over a whole block at once.
#pragma once

#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/simd.h"
#include "daemon/dsp/kernels/spline.h"

enum { REVERB_LINES = 16, REVERB_GROUPS = 8, REVERB_ALLPASSES = 3 };
enum { SHELF_HIGH, SHELF_LOW, REVERB_SHELVES };

// A delay's memory. It holds a whole number of segments, so no block is written across its end.
// A copy of the first segment follows the last, so no block is read across it either.
typedef struct {
    float *frames;
    int size;
    int head; // where this segment starts
} ReverbRing;

typedef struct {
    int tap; // into the diffuser's input
    ReverbRing diffuser, loop;
    int diffuser_delay, loop_delay;
    int output_delays[REVERB_GROUPS]; // into the mix of each group of outputs but the first
    Spline gain;                      // of one pass at low frequencies, with the scale of the mix
    Spline shelves[REVERB_SHELVES];   // the part of what lies above each that is lost besides
    float highpasses[REVERB_SHELVES]; // the last outputs of their filters
} ReverbLine;

typedef struct {
    ReverbRing ring;
    int delay; // at least a vector
} ReverbAllpass;

typedef struct {
    ReverbRing predelay, input;
    int old_predelay, new_predelay;
    Spline predelay_blend; // from old to new
    Spline input_gain;
    bool is_banded;                                 // else it has no low shelves
    float pole_powers[REVERB_SHELVES][QUANTUM + 1]; // of each shelf's pole, from the 0th
    float offset_powers[QUANTUM + 1];               // the same for the filter that takes out 0 Hz
    float offset;                                   // what that takes out
    ReverbAllpass allpasses[REVERB_ALLPASSES];
    ReverbLine lines[REVERB_LINES];
} ReverbNetwork;

typedef struct {
    // As reverb_run(). Returns whether the input or the tail was audible.
    bool (*run)(ReverbNetwork *network, const float *in, float *const *out, int outputs,
                Block block);
} ReverbKernels;

SIMD_DECLARE(ReverbKernels, reverb_kernels);
