// Linear prediction: each sample as a weighted sum of those before it.
#pragma once

enum { PREDICTOR_ORDER = 32 };

// Learns from `count` stretches of `length` samples each. It gives the PREDICTOR_ORDER + 1 `taps`
// of the filter that leaves only what cannot be predicted. Power under `floor` counts as noise.
void predictor_learn(const double *const *stretches, int count, int length, double floor,
                     double *taps);
