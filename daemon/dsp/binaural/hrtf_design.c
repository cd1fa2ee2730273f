#include "daemon/dsp/binaural/hrtf_design.h"

#include "daemon/dsp/kernels/spectrum.h"
#include "daemon/dsp/panning/gains.h"

// Hertz. Outside these a measurement is mostly noise, so the response is held level.
static const double LOWEST = 200, HIGHEST = 18000;
// Hertz. The band in which people hear the time between their ears.
enum { LAG_LOWEST = 300, LAG_HIGHEST = 1500, LAG_STEP = 100 };
enum { LAG_POINTS = (LAG_HIGHEST - LAG_LOWEST) / LAG_STEP + 1 };
// Seconds. The search reaches 1 ms each way, which is more than a head gives.
static const double ROUGH_STEP = 50e-6;
enum { ROUGH_STEPS = 20 };

static const double FLOOR = 1e-5;        // of the common power
static const double LOUDNESS_SWAY = 1.4; // 1.5 dB: how far a direction may be from plain stereo

typedef struct {
    const Sofa *sofa;
    int rate, taps;
    int size, bins; // of the spectra, which are at the server's rate
} Design;

static int power_of_two_from(int least)
{
    return 1 << g_bit_storage(least - 1);
}

// Reading the file's spectrum at our own frequencies is all the resampling that is needed.
static void measure_powers(const Design *design, const float *response, double *powers)
{
    const Sofa *sofa = design->sofa;
    int size = power_of_two_from(MAX(sofa->length, 512));
    g_autofree double *measured = spectrum_powers(response, sofa->length, size);
    double highest = fmin(HIGHEST, 0.45 * sofa->rate);
    for (int bin = 0; bin < design->bins; bin++) {
        double hertz = CLAMP((double)bin * design->rate / design->size, LOWEST, highest);
        double place = hertz / sofa->rate * size, part = place - (int)place;
        powers[bin] = (1 - part) * measured[(int)place] + part * measured[(int)place + 1];
    }
}

static void design_filter(const Design *design, double *powers, const double *common, float *taps)
{
    for (int bin = 0; bin < design->bins; bin++)
        powers[bin] = FLOOR + powers[bin] / (common[bin] + 1e-30);
    spectrum_minimum_phase(powers, design->size, taps, design->taps);
    int tail = design->taps / 8;
    for (int i = 0; i < tail; i++)
        taps[design->taps - 1 - i] *= (i + 1.0F) / (tail + 1);
}

static double lag_omega(int point)
{
    return 2 * M_PI * (LAG_LOWEST + point * LAG_STEP);
}

// The peak of the cross-correlation, to the nearest step.
static double rough_lag(const double complex cross[LAG_POINTS])
{
    double best = 0, peak = 0;
    for (int step = -ROUGH_STEPS; step <= ROUGH_STEPS; step++) {
        double lag = step * ROUGH_STEP;
        double complex turn = cexp(2 * I * M_PI * LAG_STEP * lag), sum = 0;
        for (int point = LAG_POINTS - 1; point >= 0; point--)
            sum = sum * turn + cross[point];
        double correlation = creal(sum * cexp(I * lag_omega(0) * lag));
        if (correlation > peak) {
            peak = correlation;
            best = lag;
        }
    }
    return best;
}

// The seconds by which the left ear is later: the least-squares slope of the phase between the
// ears. The whole band decides how the phases unwrap, since in some sets the bass is only noise.
static double fit_lag(const float *left, const float *right, int count, double rate)
{
    double complex cross[LAG_POINTS];
    for (int point = 0; point < LAG_POINTS; point++) {
        double frequency = lag_omega(point) / (2 * M_PI * rate);
        cross[point] =
            spectrum_at(left, count, frequency) * conj(spectrum_at(right, count, frequency));
    }
    double rough = rough_lag(cross), moment = 0, inertia = 1e-30;
    for (int point = 0; point < LAG_POINTS; point++) {
        double omega = lag_omega(point), weight = cabs(cross[point]) * omega;
        moment -= weight * carg(cross[point] * cexp(I * omega * rough));
        inertia += weight * omega;
    }
    return rough + moment / inertia;
}

// In frames. Minimum-phase filters make a part of the lag by themselves.
static double missing_lag(const Design *design, const Measurement *measured, const float *filters)
{
    const Sofa *sofa = design->sofa;
    double wanted = measured->lag + fit_lag(measured->responses[0], measured->responses[1],
                                            sofa->length, sofa->rate);
    double got = fit_lag(filters, filters + design->taps, design->taps, design->rate);
    return (wanted - got) * design->rate;
}

double hrtf_loudness(const float *filters, int taps, int rate)
{
    double sum = 0;
    int bands = 0;
    for (; 20 * exp2(bands / 3.0) < fmin(20000, rate / 2.0); bands++)
        for (int ear = 0; ear < EARS; ear++)
            sum += spectrum_power(
                spectrum_at(filters + ear * taps, taps, 20 * exp2(bands / 3.0) / rate));
    return sum / bands;
}

static void bound_loudness(const Design *design, float *filters)
{
    double loudness = hrtf_loudness(filters, design->taps, design->rate);
    double bounded = CLAMP(loudness, 1 / LOUDNESS_SWAY, LOUDNESS_SWAY);
    gains_scale(filters, sqrt(bounded / loudness), EARS * design->taps);
}

EarPair *hrtf_design(const Sofa *sofa, int rate, int taps)
{
    Design design = {.sofa = sofa, .rate = rate, .taps = taps};
    design.size = power_of_two_from(16 * taps);
    design.bins = design.size / 2 + 1;
    g_autofree double *powers = g_new0(double, (gsize)sofa->count *EARS *design.bins);
    g_autofree double *common = g_new0(double, design.bins);
    for (int i = 0; i < sofa->count * EARS; i++) {
        double *own = powers + (gsize)i * design.bins;
        measure_powers(&design, sofa->measurements[i / EARS].responses[i % EARS], own);
        for (int bin = 0; bin < design.bins; bin++)
            common[bin] += own[bin] / sofa->count;
    }
    EarPair *pairs = g_new0(EarPair, sofa->count);
    for (int i = 0; i < sofa->count; i++) {
        for (int ear = 0; ear < EARS; ear++)
            design_filter(&design, powers + (gsize)(i * EARS + ear) * design.bins, common,
                          pairs[i].filters + ear * taps);
        bound_loudness(&design, pairs[i].filters);
        pairs[i].direction = sofa->measurements[i].direction;
        pairs[i].lag = missing_lag(&design, &sofa->measurements[i], pairs[i].filters);
    }
    return pairs;
}
