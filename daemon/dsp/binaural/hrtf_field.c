#include "daemon/dsp/binaural/hrtf_field.h"

#include <string.h>

#include "daemon/dsp/binaural/harmonic_fit.h"
#include "daemon/dsp/kernels/spectrum.h"
#include "daemon/dsp/panning/gains.h"
#include "daemon/dsp/panning/layout.h"

enum { SECTORS = 24, BANDS = FIELD_DIRECTIONS / SECTORS };

// Hertz. Up to here a field of each order has the right phase at the ears.
static const double PHASE_LIMITS[ORDER_MAX] = {900, 1400, 1600};
static const double HIGHEST = 20000; // the responses are level above it

// How often a fit of levels is repeated, each time from the phases that the last one gave.
enum { ROUNDS = 4 };
// As parts of the mean power: below these, a quiet direction counts no more, and has no error.
static const double WEIGHT_FLOOR = 0.03, ERROR_FLOOR = 0.003;
// How much of a direction's excess is carried to the next frequency, and is made up for there.
static const double MEMORY = 0.8, FEEDBACK = 0.6, EXCESS_MAX = 1.5;

// What one ear hears of a plane wave.
typedef struct {
    float harmonics[HARMONICS_MAX];
    const float *taps;
    double delay;            // frames
    double complex response; // at the frequency being fitted
    double weight;
    double excess[ORDER_MAX]; // nepers by which each fit was too loud at the frequencies just below
} Wave;

typedef struct {
    float *filters;
    int taps, field_taps, rate, ear;
    int size;     // of the spectra
    double delay; // frames, at the middle of the head: room for the nearer ear to be earlier
    Wave waves[FIELD_DIRECTIONS];
    double mean_power;
    HarmonicFit solver;
    double complex fits[ORDER_MAX][HARMONICS_MAX]; // at the frequency last fitted
} Design;

// Even steps in height cut a sphere into bands of equal area.
Vec3 hrtf_field_direction(int index)
{
    int band = index / SECTORS;
    return direction_from_angles(360.0 * index / SECTORS,
                                 asin((2.0 * band + 1) / BANDS - 1) * 180 / M_PI);
}

static float *filters_of(const Design *design, int order, int harmonic)
{
    return design->filters + (hrtf_field_first(order) + harmonic) * EARS * design->field_taps;
}

static void list_waves(Design *design, const EarPair *pairs)
{
    for (int i = 0; i < FIELD_DIRECTIONS; i++) {
        Wave *wave = &design->waves[i];
        *wave = (Wave){.taps = pairs[i].filters + design->ear * design->taps,
                       .delay = design->delay + (design->ear ? -pairs[i].lag : pairs[i].lag) / 2};
        ambisonics_encode_point(pairs[i].direction, wave->harmonics);
    }
}

// An error counts as a part of the response, or the far ear's level would count for nothing.
static void weigh_waves(Design *design)
{
    design->mean_power = 1e-30;
    for (const Wave *wave = design->waves; wave < design->waves + FIELD_DIRECTIONS; wave++)
        design->mean_power += spectrum_power(wave->response) / FIELD_DIRECTIONS;
    design->solver = (HarmonicFit){0};
    for (Wave *wave = design->waves; wave < design->waves + FIELD_DIRECTIONS; wave++) {
        wave->weight = 1 / (spectrum_power(wave->response) / design->mean_power + WEIGHT_FLOOR);
        harmonic_fit_add(&design->solver, wave->harmonics, wave->weight);
    }
    harmonic_fit_factor(&design->solver);
}

static double complex fitted(const Design *design, int order, const Wave *wave)
{
    double complex sum = 0;
    for (int i = 0; i < ambisonics_count(order); i++)
        sum += design->fits[order - 1][i] * wave->harmonics[i];
    return sum;
}

static void fit_to(Design *design, int order, const double complex *wanted)
{
    double complex *sums = memset(design->fits[order - 1], 0, sizeof design->fits[0]);
    for (int at = 0; at < FIELD_DIRECTIONS; at++)
        for (int i = 0; i < ambisonics_count(order); i++)
            sums[i] += wanted[at] * (design->waves[at].weight * design->waves[at].harmonics[i]);
    harmonic_fit_solve(&design->solver, sums, ambisonics_count(order));
}

static void fit_responses(Design *design, int order)
{
    double complex wanted[FIELD_DIRECTIONS];
    for (int at = 0; at < FIELD_DIRECTIONS; at++)
        wanted[at] = design->waves[at].response;
    fit_to(design, order, wanted);
}

// Each wave is asked for the phase that the last fit gave it. People hear the level of a band, so
// what a wave has had too much of just below, it gets too little of here.
static void fit_levels(Design *design, int order)
{
    double powers[FIELD_DIRECTIONS];
    for (int at = 0; at < FIELD_DIRECTIONS; at++) {
        double excess = CLAMP(design->waves[at].excess[order - 1], -EXCESS_MAX, EXCESS_MAX);
        powers[at] = spectrum_power(design->waves[at].response) * exp(-2 * FEEDBACK * excess);
    }
    for (int i = 0; i < ambisonics_count(order); i++)
        design->fits[order - 1][i] *= cexp(-2 * I * M_PI * design->delay / design->size);
    for (int round = 0; round < ROUNDS; round++) {
        double complex wanted[FIELD_DIRECTIONS];
        for (int at = 0; at < FIELD_DIRECTIONS; at++) {
            double complex got = fitted(design, order, &design->waves[at]);
            wanted[at] = got * sqrt(powers[at] / (spectrum_power(got) + 1e-30));
        }
        fit_to(design, order, wanted);
    }
}

static void note_excess(Design *design, int order)
{
    double least = ERROR_FLOOR * design->mean_power;
    for (Wave *wave = design->waves; wave < design->waves + FIELD_DIRECTIONS; wave++) {
        double ratio = (spectrum_power(fitted(design, order, wave)) + least) /
                       (spectrum_power(wave->response) + least);
        wave->excess[order - 1] = MEMORY * wave->excess[order - 1] + log(ratio) / 2;
    }
}

// One term of the inverse Fourier transform. The last taps are faded out.
static void add_to_filters(Design *design, int order, int bin)
{
    int taps = design->field_taps, tail = taps / 8;
    double weight = (bin == 0 || 2 * bin == design->size ? 1.0 : 2.0) / design->size;
    for (int tap = 0; tap < taps; tap++) {
        double complex turn = weight * fmin(1, (double)(taps - tap) / (tail + 1)) *
                              cexp(2 * I * M_PI * bin * tap / design->size);
        for (int i = 0; i < ambisonics_count(order); i++)
            filters_of(design, order, i)[design->ear * taps + tap] +=
                (float)creal(design->fits[order - 1][i] * turn);
    }
}

static void design_ear(Design *design, const EarPair *pairs)
{
    list_waves(design, pairs);
    for (int bin = 0; 2 * bin <= design->size; bin++) {
        double frequency = (double)bin / design->size;
        for (int i = 0; i < FIELD_DIRECTIONS && frequency * design->rate < HIGHEST; i++) {
            Wave *wave = &design->waves[i];
            wave->response = spectrum_at(wave->taps, design->taps, frequency) *
                             cexp(-2 * I * M_PI * frequency * wave->delay);
        }
        weigh_waves(design);
        for (int order = 1; order <= ORDER_MAX; order++) {
            bool has_phase = frequency * design->rate <= PHASE_LIMITS[order - 1];
            (has_phase ? fit_responses : fit_levels)(design, order);
            note_excess(design, order);
            add_to_filters(design, order, bin);
        }
    }
}

// A plane wave is then as loud, over all directions, as it is in stereo.
static void level(const Design *design, int order)
{
    int count = ambisonics_count(order);
    double loudness = 0;
    for (int i = 0; i < count; i++)
        loudness += ambisonics_mean_power(i) *
                    hrtf_loudness(filters_of(design, order, i), design->field_taps, design->rate);
    gains_scale(filters_of(design, order, 0), (float)(1 / sqrt(loudness)),
                count * EARS * design->field_taps);
}

void hrtf_design_fields(const EarPair *pairs, int taps, int rate, float *filters)
{
    g_autofree Design *design = g_new(Design, 1);
    *design = (Design){filters, taps, 2 * taps, rate, .size = 4 * taps, .delay = taps * 5.0 / 8};
    for (; design->ear < EARS; design->ear++)
        design_ear(design, pairs);
    for (int order = 1; order <= ORDER_MAX; order++)
        level(design, order);
}
