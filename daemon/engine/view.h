// What all emitters share, as it stands at one time: tags, parameters and curves.
// Each value is worked out when it is first wanted, so what nothing uses costs nothing.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/engine/motion.h"
#include "daemon/model/curve.h"
#include "daemon/model/traits.h"

typedef struct Output Output;

enum { TRACED_PARAMS_MAX = 65 }; // indooriness, and one for each detector

typedef struct {
    uint64_t epoch; // the value holds while this is the view's
    float value;
} Memo;

typedef struct {
    Glide glide;
    Memo memo;
} Dial;

// The parameters that the tracer sets, as an output other than main has them.
typedef struct {
    int count;
    struct {
        uint32_t slot;
        Dial dial;
    } each[TRACED_PARAMS_MAX];
} TracedParams;

typedef struct {
    const Curve *curve;
    Memo memo;
    const Output *output; // whose meters that is from
} CurveSlot;

typedef struct {
    Frame time;       // of glides and envelopes
    Frame place_time; // of movement; FRAME_NEVER takes each position as last reported
    uint64_t epoch;
    bool is_stale;
    int segment;
    MotionScale scale;
    Dial *tags, *params;
    CurveSlot *curves;
    bool ignores_attacks;
    int angle_curves; // while there are none, no arc cosine is spent on them
} View;

// A curve's own inputs, by CurveInput. Curves whose input is NaN are left out.
typedef struct {
    float values[INPUT_PARAM];
    OwnParams params;
    Frame time; // of their glides
} CurveInputs;

// What a list of curves adds up to.
typedef struct {
    float db, release_db, pitch, reverb;
    float lowpass, weight; // the lowest
    float highpass;        // the highest
    float mix;             // the product
    bool bends_pitch;
} Modulation;

bool view_init(View *view, const EngineConfig *config);
void view_clear(View *view);

void view_set_curve(Engine *engine, uint32_t slot, const Curve *curve);

// The first glide of an output's own value is a jump.
void view_glide_own_param(Output *output, uint32_t slot, Move move);
void view_share_param(Engine *engine, uint32_t slot);
// As that output has it.
float view_param(Output *output, uint32_t slot);

// As it is at this moment: for a query, and for a sound that starts.
void view_now(Engine *engine);
// As the segment that begins now should aim for it.
void view_ahead(Engine *engine);

static inline bool view_is_ahead(const View *view)
{
    return view->place_time != FRAME_NEVER;
}

static inline float view_dial(const View *view, Dial *dial)
{
    if (view->time >= dial->glide.end)
        return dial->glide.to;
    if (dial->memo.epoch != view->epoch)
        dial->memo =
            (Memo){view->epoch, view_is_ahead(view)
                                    ? glide_for_declick(&dial->glide, view->time, view->segment)
                                    : glide_under_way(&dial->glide, view->time)};
    return dial->memo.value;
}

static inline Modulation modulation_none(void)
{
    return (Modulation){.lowpass = INFINITY, .weight = 1, .mix = 1};
}

// Adds the curves' outputs to `sum`.
void view_modulate(Output *output, const CurveList *curves, const CurveInputs *inputs,
                   Modulation *sum);

// How long their release takes. The shortest release of the level decides; if there is none, the
// shortest of the others.
Frame view_release_frames(const View *view, const CurveList *curves);
