// The peaks that lie between samples, as a converter would make them.
#pragma once

#include "daemon/dsp/kernels/simd.h"

enum { TRUE_PEAK_PHASES = 4, TRUE_PEAK_REACH_MAX = 16 };

typedef struct {
    int reach;           // the frames that it looks ahead and back
    float greatest_rise; // of a true peak over the samples within reach
    float taps[TRUE_PEAK_PHASES - 1][2 * TRUE_PEAK_REACH_MAX];
} TruePeak;

typedef struct {
    // Writes the signal's peak from each frame until the next. It reads from
    // `reach + QUANTUM` frames before `samples`, to `reach` frames after their end.
    void (*find)(const TruePeak *design, float *peaks, const float *samples, int frames);
} TruePeakKernels;

SIMD_DECLARE(TruePeakKernels, true_peak_kernels);
