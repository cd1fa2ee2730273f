#include "daemon/dsp/kernels/sinc.h"

#include <math.h>

#include "daemon/base/memory.h"

static const double rejection_db = 83;

// Where full rejection begins, as a part of the output rate. At 48 kHz, what gets through between
// half the rate and here folds back to above 20.4 kHz.
static const double stop_edge = 0.575;

// Keeps a 48 kHz output within 0.5 dB up to 18 kHz, at the top speed of every filter.
static const double taps_per_speed = 20;

int sinc_taps(double speed)
{
    int taps = SINC_GROUP * (int)ceil(taps_per_speed * speed / SINC_GROUP);
    return taps > SINC_TAPS_MIN ? taps : SINC_TAPS_MIN;
}

// In cycles per input frame.
static double cutoff_for(double speed)
{
    // Nothing can alias, and this cut-off returns the input itself at whole positions.
    if (speed <= 1)
        return 0.5;
    double transition = (rejection_db - 7.95) / (14.36 * sinc_taps(speed)); // Kaiser's estimate
    return stop_edge / speed - transition / 2;
}

// For x from -1 to 1, and not normalised: the power series of the Bessel function I0.
static double kaiser_window(double x, double rejection)
{
    double beta = 0.1102 * (rejection - 8.7);
    double quarter_square = beta * beta * (1 - x * x) / 4;
    double sum = 1, term = 1;
    for (int k = 1; term > 1e-9 * sum; k++) {
        term *= quarter_square / (k * k);
        sum += term;
    }
    return sum;
}

void sinc_design(double *weights, int taps, double cutoff, double fraction, double rejection)
{
    double half = taps / 2.0, sum = 0;
    for (int tap = 0; tap < taps; tap++) {
        double distance = tap - (half - 1) - fraction;
        double angle = 2 * M_PI * cutoff * distance;
        weights[tap] =
            (angle == 0 ? 1 : sin(angle) / angle) * kaiser_window(distance / half, rejection);
        sum += weights[tap];
    }
    for (int tap = 0; tap < taps; tap++)
        weights[tap] /= sum;
}

float *sinc_table_new(double speed)
{
    int taps = sinc_taps(speed);
    float *table = memory_resident(SINC_PHASES, sizeof *table * 2 * taps);
    if (!table)
        return NULL;
    double weights[SINC_TAPS_MAX], next[SINC_TAPS_MAX];
    sinc_design(weights, taps, cutoff_for(speed), 0, rejection_db);
    for (int phase = 0; phase < SINC_PHASES; phase++) {
        sinc_design(next, taps, cutoff_for(speed), (phase + 1.0) / SINC_PHASES, rejection_db);
        for (int tap = 0; tap < taps; tap++) {
            float *weight = table + sinc_index(taps, phase, tap);
            weight[0] = weights[tap];
            weight[SINC_GROUP] = next[tap] - weights[tap];
            weights[tap] = next[tap];
        }
    }
    return table;
}
