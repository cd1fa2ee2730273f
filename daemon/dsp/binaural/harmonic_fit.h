// Weighted least squares: the sum of harmonics that comes nearest to some values on a sphere.
#pragma once

#include <complex.h>

#include "daemon/dsp/panning/ambisonics.h"

// It begins as zeros. Each direction is added, and it is then factored once, for every order.
typedef struct {
    double products[HARMONICS_MAX][HARMONICS_MAX]; // the lower triangle
} HarmonicFit;

void harmonic_fit_add(HarmonicFit *fit, const float *harmonics, double weight);
void harmonic_fit_factor(HarmonicFit *fit);

// `sums` has, for each harmonic, the sum over the directions of weight x value x harmonic. It
// becomes the gains of the first `count` harmonics.
void harmonic_fit_solve(const HarmonicFit *fit, double complex *sums, int count);
