#include "daemon/dsp/effects/shelves.h"

#include <math.h>

static const float STEP_MOST = 10;   // as a gain
static const float UNHEARD = 0.002F; // a tilt of 0.07 dB

// The bands lie an octave or three from a shelf's centre. These are their ratios to the fourth
// power.
static const float NEAR = 16, FAR = 4096;

static float shelf_power(float gain, float ratio)
{
    return gain * (1 + gain * ratio) / (gain + ratio);
}

// Of the shelf that rises by this much from the band below it to the one above.
static float gain_for(float power_step)
{
    float step = fminf(fmaxf(sqrtf(power_step), 1 / STEP_MOST), STEP_MOST);
    return (NEAR * step - 1) / (NEAR - step);
}

Tilt tilt_for(const float power[BANDS])
{
    const float least = 1e-20F;
    float steps[SHELVES], gains[SHELVES] = {1, 1};
    for (int i = 0; i < SHELVES; i++)
        steps[i] = (power[i + 1] + least) / (power[i] + least);
    // Each shelf reaches a little into the other's step.
    for (int round = 0; round < 3; round++) {
        gains[0] =
            gain_for(steps[0] * shelf_power(gains[1], 1 / FAR) / shelf_power(gains[1], 1 / NEAR));
        gains[1] = gain_for(steps[1] * shelf_power(gains[0], NEAR) / shelf_power(gains[0], FAR));
    }
    Tilt tilt = {{sqrtf(sqrtf(gains[0])) - 1, sqrtf(sqrtf(gains[1])) - 1}};
    return fabsf(tilt.each[0]) + fabsf(tilt.each[1]) < UNHEARD ? (Tilt){0} : tilt;
}

static float gain_of(float tilt)
{
    float root = (1 + tilt) * (1 + tilt);
    return root * root;
}

float tilt_mid_gain(Tilt tilt)
{
    return sqrtf(shelf_power(gain_of(tilt.each[0]), NEAR) *
                 shelf_power(gain_of(tilt.each[1]), 1 / NEAR));
}

void shelves_reset(Shelves *shelves, Tilt tilt)
{
    *shelves = (Shelves){{spline_holding(tilt.each[0]), spline_holding(tilt.each[1])}};
}

void shelves_aim(Shelves *shelves, Tilt tilt)
{
    shelves->is_joining |= shelves_are_flat(shelves);
    for (int i = 0; i < SHELVES; i++)
        spline_aim(&shelves->tilts[i], tilt.each[i]);
}

ShelfCentres shelf_centres(int rate)
{
    ShelfCentres centres;
    for (int i = 0; i < SHELVES; i++)
        centres.each[i] =
            tanf((float)M_PI * fminf(sqrtf(BAND_HZ[i] * BAND_HZ[i + 1]) / (float)rate, 0.4F));
    return centres;
}
