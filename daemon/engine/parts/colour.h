// What a part and its holders add to the way that their emitter is heard.
#pragma once

#include "daemon/engine/parts/performance.h"
#include "daemon/engine/state.h"

// Whether a part takes the key, which is one of the OWNS bits, from its emitter and not from its
// recipe. The emitter has inherited its present sound's values, with their glides and pauses.
bool part_follows_emitter(const Performance *performance, const SoundPart *part, unsigned key);

// NULL for a body.
const CurveList *colour_curves(const Performance *performance, const SoundPart *part);
// Whether it or any holder has a curve from `attack_time`.
bool colour_has_attack(const Performance *performance, const SoundPart *part);
// The emitter's own value of a parameter, or else the global one.
float colour_param(const Performance *performance, uint32_t slot);

static inline void colour_add(float *sum, const float *own)
{
    sum[GLIDE_GAIN] *= own[GLIDE_GAIN];
    sum[GLIDE_PITCH] += own[GLIDE_PITCH];
    sum[GLIDE_LOWPASS] = MIN(sum[GLIDE_LOWPASS], own[GLIDE_LOWPASS]);
    sum[GLIDE_HIGHPASS] = MAX(sum[GLIDE_HIGHPASS], own[GLIDE_HIGHPASS]);
    sum[GLIDE_REVERB] += own[GLIDE_REVERB];
}

// A note that has no curve or glide above it adds the same to its emitter's values at every tick.
// That is its *tint*, which is worked out once.
void colour_tint(const Performance *performance, SoundPart *note);

static inline bool tint_is_fresh(const Engine *engine, const Performance *performance,
                                 const SoundPart *note)
{
    return note->tinted_at > MAX(engine->performances.changed_at, performance->woken_at);
}

// Combines the values of a part and all its holders. `values` comes with the emitter's, by
// GlideTarget, and `inputs` with the emitter's too.
void colour_part(Output *output, const Performance *performance, const SoundPart *part,
                 const CurveInputs *inputs, float values[RECIPE_GLIDES], Modulation *curves);

// Whether it needs no tick while the emitter is at rest. A stream does, and a field turns with the
// listener.
bool colour_is_steady(const Performance *performance, const SoundPart *part);
