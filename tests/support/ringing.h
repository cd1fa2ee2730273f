// Measuring what rings. Frequencies are in cycles per frame.
#pragma once

#include <stdbool.h>

// A Butterworth filter of order 8, in place.
void signal_filter(float *signal, int frames, double frequency, bool is_highpass);
// The octave round that frequency, for g_free().
float *signal_octave(const float *signal, int frames, double frequency);

double signal_energy(const float *signal, int frames);

// The frames that an impulse response takes to fall by 60 dB: the slope that fits Schroeder's
// backward integral from 5 dB down to `lowest_db`, as in ISO 3382.
double signal_decay(const float *response, int frames, double lowest_db);
