#include "daemon/host/fades/fade.h"

#include <glib.h>

#include "daemon/base/smoothstep.h"

Fade fade_after(Fade fade, int frames)
{
    return (Fade){CLAMP(fade.place + fade.step * (float)frames, 0, 1), fade.step};
}

Fade fade_opposite(Fade fade)
{
    return (Fade){1 - fade.place, -fade.step};
}

void fade_apply(Fade fade, float *const *channels, int count, int frames) REALTIME
{
    if (fade.place == 1 && fade.step >= 0)
        return;
    for (int i = 0; i < frames; i++) {
        float gain = smoothstep(fade_after(fade, i + 1).place);
        for (int channel = 0; channel < count; channel++)
            channels[channel][i] *= gain;
    }
}
