// A smooth gain on all that an engine plays.
#pragma once

#include "daemon/engine/engine.h"

// The gain is 0 at `place` 0 and 1 at 1. `step` is for each frame.
typedef struct {
    float place, step;
} Fade;

Fade fade_after(Fade fade, int frames);
// It and `fade` add up to 1, which is right for two copies of one signal.
Fade fade_opposite(Fade fade);
void fade_apply(Fade fade, float *const *channels, int count, int frames) REALTIME;
