#include "daemon/samples/mend.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "daemon/samples/predictor.h"

enum { ORDER = PREDICTOR_ORDER, BAND = ORDER + 1, SMOOTHING = 16 };

static const double SILENCE = 1e-4;
// Shares of the peak before the joint, as measured on MP3, AAC, Vorbis and Opus. An encoder's error
// stays within these, so more than that is the sound's own.
static const double NOISE_MAX = 0.01;      // of hiss after the joint
static const double ERROR_MAX = 0.2;       // of any one sample
static const double EDGE_ERROR_MAX = 0.75; // more, for the first and last few frames
static const double EDGE_FRAMES = 6;
static const double FLOOR = 1e-5; // too faint to matter
// Surprise counts as a pop from this many times the usual power.
static const double TOLERANCE = 3;
// How freely the change follows a pop, how freely it drifts elsewhere to take up a step, and the
// share of the largest change that is to be expected.
static const double FREEDOM = 10000, DRIFT = 10, LIKELY_SHARE = 0.12;

typedef struct {
    int reach;
    double peak; // before the joint
    double samples[4 * MEND_REACH_MAX];
    double taps[BAND];                   // of the filter that leaves what cannot be predicted
    double gain;                         // its power gain for white noise
    double surprise[4 * MEND_REACH_MAX]; // that filter's output
    double usual;                        // its power away from the joint
    // These three span the middle half.
    double pop[2 * MEND_REACH_MAX]; // the power of white noise that would explain the excess
    double matrix[2 * MEND_REACH_MAX][BAND]; // [i][k] is at row i and column i - k
    double change[2 * MEND_REACH_MAX];
} Joint;

static double square(double value)
{
    return value * value;
}

static double mean_surprise(const Joint *joint, int start, int end)
{
    double sum = 0;
    for (int i = start; i < end; i++)
        sum += square(joint->surprise[i]);
    return sum / (end - start);
}

static void measure_surprise(Joint *joint, double floor)
{
    int reach = joint->reach;
    for (int k = 0; k < BAND; k++)
        joint->gain += square(joint->taps[k]);
    for (int i = ORDER; i < 4 * reach; i++)
        for (int k = 0; k < BAND; k++)
            joint->surprise[i] += joint->taps[k] * joint->samples[i - k];
    joint->usual = floor * joint->gain + fmax(mean_surprise(joint, ORDER, reach),
                                              mean_surprise(joint, 3 * reach, 4 * reach));
}

// Returns the pop's energy, or 0 if there is none or a note begins at the joint.
static double find_pop(Joint *joint)
{
    int reach = joint->reach;
    double energy = 0, later = 0;
    for (int i = 0; i < 2 * reach; i++) {
        double power = mean_surprise(joint, reach + i - SMOOTHING / 2, reach + i + SMOOTHING);
        joint->pop[i] = fmax(0, power - TOLERANCE * joint->usual) / joint->gain;
        energy += joint->pop[i];
        later += i >= reach + ORDER ? joint->pop[i] : 0;
    }
    return later > square(NOISE_MAX * joint->peak) * reach / 8 ? 0 : energy;
}

static double largest_change(const Joint *joint, int i)
{
    return joint->peak *
           (EDGE_ERROR_MAX / (1 + square((i + 0.5 - joint->reach) / EDGE_FRAMES)) + ERROR_MAX);
}

// The least squares of three things: the surprise that is left, the change, and its slope.
static void set_up_equations(Joint *joint, double energy)
{
    int reach = joint->reach, count = 2 * reach;
    double correlation[BAND] = {0};
    for (int lag = 0; lag < BAND; lag++)
        for (int k = lag; k < BAND; k++)
            correlation[lag] += joint->taps[k] * joint->taps[k - lag];
    for (int i = 0; i < count; i++) {
        memcpy(joint->matrix[i], correlation, sizeof correlation);
        joint->matrix[i][0] += joint->usual / square(LIKELY_SHARE * largest_change(joint, i));
        for (int k = 0; k < BAND; k++)
            joint->change[i] -= joint->taps[k] * joint->surprise[reach + i + k];
    }
    // Beyond both ends the change is zero.
    for (int i = 0; i <= count; i++) {
        double nearness = square(sin(M_PI * (i + 0.5) / (count + 1)));
        double weight = joint->usual / (FREEDOM * joint->pop[MIN(i, count - 1)] * nearness +
                                        DRIFT * energy / count * nearness);
        if (i > 0)
            joint->matrix[i - 1][0] += weight;
        if (i < count) {
            joint->matrix[i][0] += weight;
            joint->matrix[i][1] -= weight;
        }
    }
}

// Cholesky's method, within the band.
static void solve(Joint *joint)
{
    int count = 2 * joint->reach;
    double(*matrix)[BAND] = joint->matrix, *change = joint->change;
    for (int i = 0; i < count; i++) {
        int width = MIN(i, ORDER);
        for (int k = width; k >= 0; k--) {
            double sum = matrix[i][k];
            for (int j = k + 1; j <= width; j++)
                sum -= matrix[i][j] * matrix[i - k][j - k];
            matrix[i][k] = k ? sum / matrix[i - k][0] : sqrt(sum);
        }
        for (int k = 1; k <= width; k++)
            change[i] -= matrix[i][k] * change[i - k];
        change[i] /= matrix[i][0];
    }
    for (int i = count - 1; i >= 0; i--) {
        for (int k = 1; k <= ORDER && i + k < count; k++)
            change[i] -= matrix[i + k][k] * change[i + k];
        change[i] /= matrix[i][0];
    }
}

static bool is_small_change(const Joint *joint)
{
    for (int i = 0; i < 2 * joint->reach; i++)
        if (!(fabs(joint->change[i]) <= largest_change(joint, i)))
            return false;
    return true;
}

void mend_joint(float *signal, int stride, int reach)
{
    double peak = 0;
    for (int i = reach; i < 2 * reach; i++)
        peak = fmax(peak, fabsf(signal[i * stride]));
    if (peak < SILENCE)
        return;
    g_autofree Joint *joint = g_new0(Joint, 1);
    joint->reach = reach;
    joint->peak = peak;
    for (int i = 0; i < 4 * reach; i++)
        joint->samples[i] = signal[i * stride];
    const double *outer_quarters[] = {joint->samples, joint->samples + 3 * reach};
    predictor_learn(outer_quarters, 2, reach, square(FLOOR * peak), joint->taps);
    measure_surprise(joint, square(FLOOR * peak));
    double energy = find_pop(joint);
    if (energy == 0)
        return;
    set_up_equations(joint, energy);
    solve(joint);
    if (is_small_change(joint))
        for (int i = 0; i < 2 * reach; i++)
            signal[(reach + i) * stride] += (float)joint->change[i];
}
