#include "daemon/dsp/effects/lowpass.h"

#include <math.h>

// As a part of the sample rate. Any higher, and the filter would ring on at half the rate.
static const float highest_cutoff = 0.49F;

static float darkness_at(float hz, int rate)
{
    if (hz >= LOWPASS_OPEN_HZ)
        return 0;
    float cutoff = fminf(fmaxf(hz, LOWPASS_LOWEST_HZ) / rate, highest_cutoff);
    return 1 / sqrtf(tanf((float)M_PI * cutoff));
}

// The widest sweep needs all the time that a change may take. Of that, a request may already have
// waited one segment, and the spline adds another.
static float slew_at(int rate)
{
    int steps = 24 * rate / (1000 * segment_frames(rate)) - 2;
    return 1.001F * darkness_at(LOWPASS_LOWEST_HZ, rate) / steps; // rounding must not add a step
}

void lowpass_reset(Lowpass *filter, float hz, int rate)
{
    float darkness = darkness_at(hz, rate);
    *filter = (Lowpass){.darkness = spline_holding(darkness), .hz = hz, .aim = darkness};
}

void lowpass_aim(Lowpass *filter, float hz, int rate)
{
    if (hz != filter->hz) {
        filter->hz = hz;
        filter->aim = darkness_at(hz, rate);
        filter->slew = filter->slew ? filter->slew : slew_at(rate);
    }
    if (lowpass_is_open(filter))
        filter->is_joining = true;
    float last = filter->darkness.future, way = filter->aim - last;
    bool is_near = fabsf(way) <= filter->slew;
    spline_aim(&filter->darkness, is_near ? filter->aim : last + copysignf(filter->slew, way));
}

// At LOWPASS_OPEN_HZ itself the integrators would stop.
static float highpass_cutoff(float hz)
{
    return fminf(hz, LOWPASS_OPEN_HZ - 0.01F);
}

void highpass_reset(Highpass *filter, float hz, int rate)
{
    lowpass_reset(&filter->core, highpass_cutoff(hz), rate);
    filter->depth = spline_holding(hz > HIGHPASS_OFF_HZ);
}

void highpass_aim(Highpass *filter, float hz, int rate)
{
    if (highpass_is_off(filter))
        highpass_reset(filter, HIGHPASS_OFF_HZ, rate);
    lowpass_aim(&filter->core, highpass_cutoff(hz), rate);
    // It is faded out only once the cut-off has come down.
    bool is_down = hz <= HIGHPASS_OFF_HZ && filter->core.darkness.future == filter->core.aim;
    spline_aim(&filter->depth, !is_down);
}
