// What all emitters share, as it stands at one time: the listener, tags, parameters and curves.
// Each value is worked out when it is first wanted, so what nothing uses costs nothing.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/engine/motion.h"
#include "daemon/model/curve.h"
#include "daemon/model/traits.h"

typedef struct {
    uint64_t epoch; // the value holds while this is the view's
    float value;
} Memo;

typedef struct {
    Glide glide;
    Memo memo;
} Dial;

typedef struct {
    const Curve *curve;
    Memo memo;
} CurveSlot;

typedef struct {
    Motion position, forward, up;
    Frame moved_at; // when `place` or `facing` last changed
    Vec3 place, velocity;
    Basis facing;
    Basis bearing; // the same, in right-up-forward coordinates, as a bed wants it
} Listener;

typedef struct {
    Frame time;       // of glides and envelopes
    Frame place_time; // of movement; FRAME_NEVER takes each position as last reported
    uint64_t epoch;
    bool is_stale;
    float master_gain; // at the last tick
    Frame master_changed_at;
    MotionScale scale;
    Listener listener;
    Dial *tags, *params;
    CurveSlot *curves;
    int angle_curves; // while there are none, no arc cosine is spent on them
} View;

// A curve's own inputs, by CurveInput. Curves whose input is NaN are left out.
typedef struct {
    float values[INPUT_PARAM];
} CurveInputs;

// What a list of curves adds up to.
typedef struct {
    float db, release_db, pitch, reverb;
    float lowpass, weight; // the lowest
    bool bends_pitch;
} Modulation;

bool view_init(View *view, const EngineConfig *config);
void view_clear(View *view);

void view_set_curve(Engine *engine, uint32_t slot, const Curve *curve);

// As it is at this moment: for a query, and for a sound that starts.
void view_now(Engine *engine);
// As the segment that begins now should aim for it.
void view_ahead(Engine *engine);

static inline float view_dial(const View *view, Dial *dial)
{
    if (view->time >= dial->glide.end)
        return dial->glide.to;
    if (dial->memo.epoch != view->epoch)
        dial->memo = (Memo){view->epoch, glide_under_way(&dial->glide, view->time)};
    return dial->memo.value;
}

static inline Modulation modulation_none(void)
{
    return (Modulation){.lowpass = INFINITY, .weight = 1};
}

// Adds the curves' outputs to `sum`.
void view_modulate(Engine *engine, const CurveList *curves, const CurveInputs *inputs,
                   Modulation *sum);
