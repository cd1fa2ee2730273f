// Fourier analysis for designing filters. None of it is for the audio thread.
#pragma once

#include <complex.h>

static inline double spectrum_power(double complex value)
{
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

// A filter's powers at `size / 2 + 1` even steps from 0 to half the rate. `size` is a power of two,
// and at least `count`. Release them with g_free().
double *spectrum_powers(const float *taps, int count, int size);

// A filter's response at one frequency, in cycles a frame.
double complex spectrum_at(const float *taps, int count, double frequency);

// The first `count` taps of the minimum-phase filter that has such powers, all above zero.
void spectrum_minimum_phase(const double *powers, int size, float *taps, int count);
