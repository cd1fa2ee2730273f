#include "daemon/dsp/kernels/spectrum.h"

#include <glib.h>
#include <math.h>

static void reverse_bits(double complex *values, int size)
{
    for (int i = 1, mirrored = 0; i < size; i++) {
        int bit = size / 2;
        for (; mirrored & bit; bit /= 2)
            mirrored ^= bit;
        mirrored |= bit;
        if (i < mirrored) {
            double complex held = values[i];
            values[i] = values[mirrored];
            values[mirrored] = held;
        }
    }
}

static void transform(double complex *values, int size)
{
    reverse_bits(values, size);
    for (int half = 1; half < size; half *= 2) {
        double complex step = cexp(-I * M_PI / half), twiddle = 1;
        for (int offset = 0; offset < half; offset++, twiddle *= step) {
            for (int i = offset; i < size; i += 2 * half) {
                double complex odd = twiddle * values[i + half];
                values[i + half] = values[i] - odd;
                values[i] += odd;
            }
        }
    }
}

double *spectrum_powers(const float *taps, int count, int size)
{
    double complex *values = g_new0(double complex, size);
    for (int i = 0; i < count; i++)
        values[i] = taps[i];
    transform(values, size);
    double *powers = g_new(double, size / 2 + 1);
    for (int i = 0; i <= size / 2; i++)
        powers[i] = spectrum_power(values[i]);
    g_free(values);
    return powers;
}

double complex spectrum_at(const float *taps, int count, double frequency)
{
    double complex step = cexp(-2 * I * M_PI * frequency), sum = 0;
    for (int i = count - 1; i >= 0; i--)
        sum = sum * step + taps[i];
    return sum;
}

// The filter's cepstrum is the causal part of that of its powers. The taps are its exponential,
// which a recurrence gives (Oppenheim and Schafer).
void spectrum_minimum_phase(const double *powers, int size, float *taps, int count)
{
    double complex *cepstrum = g_new0(double complex, size);
    for (int i = 0; i <= size / 2; i++)
        cepstrum[i] = cepstrum[(size - i) % size] = log(powers[i]) / size;
    transform(cepstrum, size);
    taps[0] = exp(creal(cepstrum[0]) / 2);
    for (int n = 1; n < count; n++) {
        double sum = 0;
        for (int k = 1; k <= n; k++)
            sum += k * creal(cepstrum[k]) * taps[n - k];
        taps[n] = sum / n;
    }
    g_free(cepstrum);
}
