#include "daemon/model/glide.h"

// Decibel fades take silence as -60 dB: starting from -96 would waste a third of the time.
static const float FADE_FLOOR = 0.001F;

static float fade_in_decibels(float from, float to, float t)
{
    if (from <= SILENCE && to <= SILENCE)
        return 0;
    if (from <= SILENCE)
        from = fminf(FADE_FLOOR, to);
    if (to <= SILENCE)
        to = fminf(FADE_FLOOR, from);
    return from * powf(to / from, t);
}

static float fade(FadeShape shape, float from, float to, float t)
{
    switch (shape) {
    case FADE_POWER: {
        float out = from * cosf(t * (float)M_PI_2), in = to * sinf(t * (float)M_PI_2);
        return sqrtf(out * out + in * in);
    }
    case FADE_DB:
        return fade_in_decibels(from, to, t);
    case FADE_LERP:
        return fade_in_decibels(from, to, (1 - powf(60, -t)) / (1 - 1.0F / 60));
    default:
        return from + (to - from) * t;
    }
}

float glide_under_way(const Glide *glide, Frame time)
{
    if (time <= glide->start)
        return glide->from;
    float t = (float)(time - glide->start) / (float)(glide->end - glide->start);
    if (glide->partner <= 0 || glide->shape == FADE_LINEAR)
        return fade(glide->shape, glide->from, glide->to, t);

    // A rising crossfade takes up whatever power its partner has given up, so the two leave no gap.
    float left = fade(glide->shape, glide->partner, 0, t) / glide->partner;
    float power = glide->from * glide->from;
    return sqrtf(power + (1 - power) * fmaxf(0, 1 - left * left));
}
