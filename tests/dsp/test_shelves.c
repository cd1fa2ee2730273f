#include <math.h>
#include <stdlib.h>

#include "daemon/dsp/effects/shelves.h"
#include "tests/support/signal.h"

enum { ROWS = 19 };

// Each row is a sine in one of the bands, and has levels of its own.
static void check_levels(SimdLevel level, int rate)
{
    int segment = segment_frames(rate), frames = 16 * segment;
    Shelves shelves[ROWS], *filters[ROWS];
    float *signals[ROWS];
    double expected[ROWS];
    for (int row = 0; row < ROWS; row++) {
        double db[BANDS] = {random_between(-16, 16), 0, random_between(-16, 16)};
        float power[BANDS];
        for (int band = 0; band < BANDS; band++)
            power[band] = (float)pow(10, db[band] / 10);
        Tilt tilt = tilt_for(power);
        shelves_reset(filters[row] = &shelves[row], tilt);
        signals[row] = signal_sine(frames, BAND_HZ[row % BANDS] / rate, 1 / tilt_mid_gain(tilt));
        expected[row] = db[row % BANDS];
    }
    for (int first = 0; first < frames; first += 32) {
        float *rows[ROWS];
        for (int row = 0; row < ROWS; row++)
            rows[row] = signals[row] + first;
        shelf_kernels(level)->run(
            filters, (const float *const *)rows, rows, ROWS, shelf_centres(rate),
            (Block){.first = first % segment, .frames = 32, .segment = segment});
    }
    for (int row = 0; row < ROWS; row++) {
        Tone tone = signal_tone(signals[row] + frames / 2, frames / 2, BAND_HZ[row % BANDS] / rate);
        assert_near(decibels(tone.amplitude), expected[row], 0.3);
        free(signals[row]);
    }
}

static void each_band_gets_its_level(void **state)
{
    (void)state;
    for (int level = 0; level < simd_level_count(); level++) {
        check_levels(level, 44100);
        check_levels(level, 96000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_band_gets_its_level)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
