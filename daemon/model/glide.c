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

// `least_left` is of the outgoing half of a crossfade, as a part of where that began.
static float value_at(const Glide *glide, Frame time, float least_left)
{
    if (time <= glide->start)
        return glide->from;
    float t = (float)(time - glide->start) / (float)(glide->end - glide->start);
    if (glide->partner == 0 || glide->shape == FADE_LINEAR)
        return fade(glide->shape, glide->from, glide->to, t);
    if (glide->partner < 0)
        return fmaxf(fade(glide->shape, glide->from, glide->to, t), glide->from * least_left);

    // A rising crossfade takes up whatever power its partner has given up, so the two leave no gap.
    float left = fmaxf(fade(glide->shape, glide->partner, 0, t) / glide->partner, least_left);
    float power = glide->from * glide->from;
    return sqrtf(power + (1 - power) * fmaxf(0, 1 - left * left));
}

float glide_under_way(const Glide *glide, Frame time)
{
    return value_at(glide, time, 0);
}

// The two gains are a point on a circle, and the de-click cuts across its arcs: by 0.16 dB for 22
// degrees. Its first point lies 1.5 to 2.5 segments into the glide.
float glide_for_declick(const Glide *glide, Frame time, int segment)
{
    if (glide->partner == 0 || glide->shape == FADE_POWER)
        return glide_under_way(glide, time);
    float elapsed = (float)(time - glide->start);
    float turns = fmaxf((elapsed / (float)segment - 1.5F) * (22.0F / 90),
                        elapsed / (float)(glide->end - glide->start));
    return value_at(glide, time, turns < 1 ? cosf(turns * (float)M_PI_2) : 0);
}
