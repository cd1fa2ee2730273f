#include "daemon/dsp/binaural/hrtf_field.h"

#include "daemon/dsp/kernels/spectrum.h"
#include "daemon/dsp/panning/gains.h"
#include "daemon/dsp/panning/layout.h"

enum { SECTORS = 24, BANDS = FIELD_DIRECTIONS / SECTORS };

// Hertz. Up to here a field of each order has the right phase at the ears.
static const double PHASE_LIMITS[ORDER_MAX] = {900, 1400, 1900};
static const double HIGHEST = 20000; // the responses are level above it

// What one ear hears of a plane wave.
typedef struct {
    float harmonics[HARMONICS_MAX];
    const float *taps;
    double delay;            // frames
    double complex response; // at the frequency being fitted
} Wave;

typedef struct {
    float *filters;
    int taps, field_taps, rate, ear;
    int size;     // of the spectra
    double delay; // frames, at the middle of the head: room for the nearer ear to be earlier
    Wave waves[FIELD_DIRECTIONS];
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

// Above the limit each wave is asked for the phase that the last fit gave it, a step later.
static void fit(Design *design, int order, double frequency)
{
    double complex *fits = design->fits[order - 1], sums[HARMONICS_MAX] = {0};
    double complex step = cexp(-2 * I * M_PI * design->delay / design->size);
    int count = ambisonics_count(order);
    for (const Wave *wave = design->waves; wave < design->waves + FIELD_DIRECTIONS; wave++) {
        double complex wanted = wave->response;
        if (frequency * design->rate > PHASE_LIMITS[order - 1]) {
            double complex got = 0;
            for (int i = 0; i < count; i++)
                got += fits[i] * wave->harmonics[i];
            wanted = got * step * sqrt(spectrum_power(wanted) / (spectrum_power(got) + 1e-30));
        }
        for (int i = 0; i < count; i++)
            sums[i] += wanted * wave->harmonics[i];
    }
    for (int i = 0; i < count; i++)
        fits[i] = sums[i] / (FIELD_DIRECTIONS * ambisonics_mean_power(i));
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
        for (int order = 1; order <= ORDER_MAX; order++) {
            fit(design, order, frequency);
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
