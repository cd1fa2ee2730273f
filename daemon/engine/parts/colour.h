// What a part and its holders add to the way that their emitter is heard.
#pragma once

#include "daemon/engine/parts/performance.h"
#include "daemon/engine/view.h"

// Whether a part takes the key, which is one of the OWNS bits, from its emitter and not from its
// recipe. The emitter has inherited its present sound's values, with their glides and pauses.
bool part_follows_emitter(const Performance *performance, const SoundPart *part, unsigned key);

// NULL for a body.
const CurveList *colour_curves(const Performance *performance, const SoundPart *part);
// The emitter's own value of a parameter, or else the global one.
float colour_param(const Performance *performance, uint32_t slot);

// Combines the values of a part and all its holders. `values` comes with the emitter's, by
// GlideTarget, and `inputs` with the emitter's too.
void colour_part(Output *output, const Performance *performance, const SoundPart *part,
                 const CurveInputs *inputs, float values[RECIPE_GLIDES], Modulation *curves);

// Whether it needs no tick while the emitter is at rest. A stream does, and a field turns with the
// listener.
bool colour_is_steady(const Performance *performance, const SoundPart *part);
