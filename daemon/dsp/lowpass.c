#include "daemon/dsp/lowpass.h"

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

void lowpass_reset(Lowpass *filter, float hz, int rate)
{
    float darkness = darkness_at(hz, rate);
    *filter = (Lowpass){.darkness = spline_holding(darkness), .hz = hz, .aim = darkness};
}

void lowpass_aim(Lowpass *filter, float hz, int rate)
{
    float last_aim = filter->aim;
    if (hz != filter->hz) {
        filter->hz = hz;
        filter->aim = darkness_at(hz, rate);
    }
    if (lowpass_is_open(filter))
        filter->is_joining = true;
    // Going by way of the midpoint adds a segment to the spline's two: the widest sweeps need it.
    spline_aim(&filter->darkness, (last_aim + filter->aim) / 2);
}
