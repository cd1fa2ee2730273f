// Making and measuring test signals. Frequencies are in cycles per frame.
#pragma once

#include <stddef.h>

#include "daemon/dsp/kernels/block.h"
#include "daemon/dsp/kernels/simd.h"

// cmocka.h needs these before it.
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

// How many instruction sets this processor has. Each includes those before it.
int simd_level_count(void);

// Fails, showing the value, unless it is in the range. NaN is in none.
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))
void check_between(double value, double low, double high, const char *text, const char *file,
                   int line);

// The same sequence in every run.
double random_between(double low, double high);
int random_below(int limit);
int random_block_frames(int most);
// How many times over a random test is to run: $ROUNDS, or 1.
int random_rounds(void);

// Each is allocated to its exact size, so that AddressSanitizer sees a read outside it. Release
// them with free().
float *signal_silence(int frames);
float *signal_noise(int frames);
float *signal_sine(int frames, double frequency, double amplitude);

double decibels(double amplitude);
double signal_peak(const float *signal, int frames);
double signal_rms(const float *signal, int frames);

// The sine of that frequency which fits best, and the amplitude of a sine as strong as all else.
typedef struct {
    double amplitude, rest;
} Tone;
Tone signal_tone(const float *signal, int frames, double frequency);

// The peak above 2 kHz in dBFS, leaving out 2.5 ms at each end.
double signal_click_db(const float *signal, int frames, int rate);
