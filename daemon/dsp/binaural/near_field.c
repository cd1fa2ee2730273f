// The sphere's response, over what it is at a metre, is within a decibel of a first-order shelf.
#include "daemon/dsp/binaural/near_field.h"

#include <complex.h>
#include <glib.h>
#include <math.h>

#include "daemon/dsp/binaural/ears.h"

static const double HEAD_RADIUS = 0.0875, SPEED_OF_SOUND = 343;
static const double LOWEST_HZ = 160; // of the bands, which are half an octave apart

enum { NEARNESS_STEPS = 16, COSINE_STEPS = 32, BANDS = 14, TERMS = 70 };

typedef struct {
    float low, high; // gains
    float pole;      // the coefficient of a trapezoidal one-pole low-pass
} Shelf;

struct NearField {
    Shelf shelves[NEARNESS_STEPS + 1][COSINE_STEPS + 1]; // the latter of the angle from the ear
};

typedef struct {
    double complex terms[BANDS][TERMS];
} Series;

static double band_hertz(double band)
{
    return LOWEST_HZ * exp2(band / 2);
}

// Spherical Hankel functions, of the orders from -1 up.
static void fill_hankels(double x, double complex *values)
{
    values[0] = cexp(I * x) / x;
    values[1] = -I * values[0];
    for (int order = 0; order < TERMS - 1; order++)
        values[order + 2] = (2 * order + 1) / x * values[order + 1] - values[order];
}

// The pressure on the sphere, over that at its centre were it not there, as a series of Legendre's
// polynomials.
static void fill_series(Series *series, double distance)
{
    for (int band = 0; band < BANDS; band++) {
        double wave = 2 * M_PI * band_hertz(band) / SPEED_OF_SOUND, size = wave * HEAD_RADIUS;
        double complex source[TERMS + 1], surface[TERMS + 1];
        fill_hankels(wave * distance, source);
        fill_hankels(size, surface);
        for (int order = 0; order < TERMS; order++)
            series->terms[band][order] = distance / HEAD_RADIUS / size * (2 * order + 1) *
                                         source[order + 1] /
                                         (surface[order] - (order + 1) / size * surface[order + 1]);
    }
}

static double sum_series(const double complex *terms, double cosine)
{
    double complex sum = 0;
    double earlier = 0, legendre = 1;
    for (int order = 0; order < TERMS; order++) {
        sum += terms[order] * legendre;
        double next = ((2 * order + 1) * cosine * legendre - order * earlier) / (order + 1);
        earlier = legendre;
        legendre = next;
    }
    return cabs(sum);
}

// A shelf is half-way between its ends, in decibels, midway between its pole and its zero.
static Shelf fit_shelf(const Series *near, const Series *far, double cosine, int rate)
{
    double gains[BANDS] = {0};
    int bands = BANDS;
    while (band_hertz(bands - 1) > rate / 2.0)
        bands--;
    for (int band = 0; band < bands; band++)
        gains[band] = sum_series(near->terms[band], cosine) / sum_series(far->terms[band], cosine);
    double low = gains[0], high = gains[bands - 1];
    int bands_above = 0;
    for (int band = 0; band < bands; band++)
        bands_above += gains[band] * gains[band] > low * high;
    double hertz = band_hertz(bands_above - 0.5) * sqrt(high / low);
    double warped = tan(M_PI * fmin(hertz / rate, 0.45));
    return (Shelf){(float)low, (float)high, (float)(warped / (1 + warped))};
}

NearField *near_field_new(int rate)
{
    NearField *field = g_new(NearField, 1);
    Series far, near;
    fill_series(&far, 1);
    for (int step = 0; step <= NEARNESS_STEPS; step++) {
        fill_series(&near, 1 / (1 + (NEARNESS_MAX - 1.0) * step / NEARNESS_STEPS));
        for (int i = 0; i <= COSINE_STEPS; i++)
            field->shelves[step][i] = fit_shelf(&near, &far, 2.0 * i / COSINE_STEPS - 1, rate);
    }
    return field;
}

static Shelf between(Shelf from, Shelf to, float part)
{
    return (Shelf){from.low + part * (to.low - from.low), from.high + part * (to.high - from.high),
                   from.pole + part * (to.pole - from.pole)};
}

static Shelf look_up(const NearField *field, float nearness, float cosine)
{
    float down = (nearness - 1) / (NEARNESS_MAX - 1) * NEARNESS_STEPS;
    float across = (CLAMP(cosine, -1, 1) + 1) / 2 * COSINE_STEPS;
    int row = MIN((int)down, NEARNESS_STEPS - 1), column = MIN((int)across, COSINE_STEPS - 1);
    const Shelf *upper = &field->shelves[row][column], *lower = &field->shelves[row + 1][column];
    return between(between(upper[0], upper[1], across - (float)column),
                   between(lower[0], lower[1], across - (float)column), down - (float)row);
}

void near_field_shape(const NearField *field, float nearness, float rightward, float *filters,
                      int taps)
{
    const Shelf shelves[EARS] = {look_up(field, nearness, -rightward),
                                 look_up(field, nearness, rightward)};
    float scale = sqrtf(EARS / (shelves[0].low * shelves[0].low + shelves[1].low * shelves[1].low));
    float states[EARS] = {0};
    for (int tap = 0; tap < taps; tap++) {
        for (int ear = 0; ear < EARS; ear++) {
            float *at = &filters[ear * taps + tap];
            float change = shelves[ear].pole * (*at - states[ear]), lows = states[ear] + change;
            states[ear] = lows + change;
            *at = scale * (shelves[ear].low * lows + shelves[ear].high * (*at - lows));
        }
    }
}
