// A value on its way to another: a fade, or a linear glide. It is a function of time alone, so
// nothing has to step it, and it lands exactly.
#pragma once

#include <math.h>

#include "daemon/base/realtime.h"
#include "protocol/schema/schema.h"

#define SILENCE_DB (-96.0F)
#define SILENCE 1.5849e-5F // the same, as a gain

static inline float db_to_gain(float db)
{
    return db <= SILENCE_DB ? 0 : exp2f(db * (float)(M_LN10 / M_LN2 / 20));
}

static inline float gain_to_db(float gain)
{
    return gain <= SILENCE ? SILENCE_DB : 20 * log10f(gain);
}

#define PARTNER_RISES (-1.0F) // the `partner` of the outgoing half of a crossfade

typedef struct {
    float to;
    Frame frames;
    FadeShape shape;
    // Above 0 for the incoming half of a crossfade: the gain from which the other half falls.
    float partner;
    Frame elapsed; // of `frames`, for a glide that is resumed part-way through
} Move;

typedef struct {
    float from, to;
    Frame start, end;
    FadeShape shape;
    float partner;
} Glide;

static inline Move move_at_once(float to)
{
    return (Move){.to = to};
}

static inline Glide glide_holding(float value)
{
    return (Glide){.from = value, .to = value};
}

float glide_under_way(const Glide *glide, Frame time);

// The same, as a point of the de-click. That smooths each half of a crossfade by itself, so their
// power would dip in a steep start. This holds the start back, for some 30 ms at most.
float glide_for_declick(const Glide *glide, Frame time, int segment);

static inline float glide_at(const Glide *glide, Frame time)
{
    return time >= glide->end ? glide->to : glide_under_way(glide, time);
}

// Starts from wherever it stands.
static inline void glide_start(Glide *glide, Frame now, Move move)
{
    Frame start = now - move.elapsed;
    *glide = (Glide){glide_at(glide, now), move.to,    start,
                     start + move.frames,  move.shape, move.partner};
}
