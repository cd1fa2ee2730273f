#include "tests/support/signal.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"

int simd_level_count(void)
{
    int count = 0;
    while (count < SIMD_LEVELS && simd_is_supported(count))
        count++;
    return count;
}

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%s is %.9g, not from %.9g to %.9g\n", text, value, low, high);
    _fail(file, line);
}

double random_between(double low, double high)
{
    static unsigned short seed[3] = {1, 2, 3};
    return low + (high - low) * erand48(seed);
}

int random_below(int limit)
{
    return (int)random_between(0, limit);
}

int random_rounds(void)
{
    const char *rounds = getenv("ROUNDS");
    return rounds ? (int)strtol(rounds, NULL, 10) : 1;
}

int random_block_frames(int most)
{
    return QUANTUM * (1 + random_below((most < BLOCK_MAX ? most : BLOCK_MAX) / QUANTUM));
}

float *signal_silence(int frames)
{
    float *signal = memory_resident(frames, sizeof *signal);
    if (!signal)
        abort();
    return signal;
}

float *signal_noise(int frames)
{
    float *signal = signal_silence(frames);
    for (int i = 0; i < frames; i++)
        signal[i] = random_between(-1, 1);
    return signal;
}

float *signal_sine(int frames, double frequency, double amplitude)
{
    float *signal = signal_silence(frames);
    for (int i = 0; i < frames; i++)
        signal[i] = amplitude * sin(2 * M_PI * frequency * i);
    return signal;
}

double decibels(double amplitude)
{
    return 20 * log10(amplitude);
}

// Unlike fmax(), this keeps a NaN, which must fail a test.
static double larger(double a, double b)
{
    return a > b || isnan(a) ? a : b;
}

double signal_peak(const float *signal, int frames)
{
    double peak = 0;
    for (int i = 0; i < frames; i++)
        peak = larger(peak, fabsf(signal[i]));
    return peak;
}

double signal_rms(const float *signal, int frames)
{
    double sum = 0;
    for (int i = 0; i < frames; i++)
        sum += (double)signal[i] * signal[i];
    return sqrt(sum / frames);
}

// By least squares, so the signal need not hold whole cycles.
Tone signal_tone(const float *signal, int frames, double frequency)
{
    double ss = 0, sc = 0, cc = 0, xs = 0, xc = 0;
    for (int i = 0; i < frames; i++) {
        double s = sin(2 * M_PI * frequency * i), c = cos(2 * M_PI * frequency * i);
        ss += s * s;
        sc += s * c;
        cc += c * c;
        xs += signal[i] * s;
        xc += signal[i] * c;
    }
    double determinant = ss * cc - sc * sc;
    double sine = (xs * cc - xc * sc) / determinant, cosine = (xc * ss - xs * sc) / determinant;
    double rest = 0;
    for (int i = 0; i < frames; i++) {
        double angle = 2 * M_PI * frequency * i;
        rest += pow(signal[i] - sine * sin(angle) - cosine * cos(angle), 2);
    }
    return (Tone){hypot(sine, cosine), sqrt(2 * rest / frames)};
}

enum { ABREAST = 16 };

// Filters that many frames at once, so that no sum waits for another. Most of the tests' time would
// go here if each read were checked.
__attribute__((no_sanitize("address", "undefined"))) static void
fold(const double *middles, const double *weights, int reach, double *sums)
{
    typedef double Pair __attribute__((vector_size(16), aligned(8)));
    Pair pairs[ABREAST / 2] = {0};
    for (int k = 0; k <= reach; k++) {
        const Pair *before = (const Pair *)(middles - k), *after = (const Pair *)(middles + k);
#pragma GCC unroll 8
        for (int i = 0; i < ABREAST / 2; i++)
            pairs[i] += weights[k] * (before[i] + after[i]);
    }
    memcpy(sums, pairs, sizeof pairs);
}

// The signal less its low-passed self. A filter with linear phase does not smear a click's peak.
double signal_click_db(const float *signal, int frames, int rate)
{
    int reach = rate / 400;
    double weights[reach + 1], total = 0, peak = 0;
    for (int k = 0; k <= reach; k++) {
        double angle = 2 * M_PI * 2000 / rate * k, x = M_PI * k / reach;
        double nuttall =
            0.355768 + 0.487396 * cos(x) + 0.144232 * cos(2 * x) + 0.012604 * cos(3 * x);
        weights[k] = k == 0 ? 0.5 : nuttall * sin(angle) / angle; // the middle is counted twice
        total += 2 * weights[k];
    }
    assert_true(frames > 2 * reach);
    g_autofree double *wide = g_new0(double, frames + ABREAST);
    for (int i = 0; i < frames; i++)
        wide[i] = signal[i];
    for (int first = reach; first < frames - reach; first += ABREAST) {
        double sums[ABREAST];
        fold(wide + first, weights, reach, sums);
        for (int i = 0; i < MIN(ABREAST, frames - reach - first); i++)
            peak = larger(peak, fabs(wide[first + i] - sums[i] / total));
    }
    return decibels(peak);
}
