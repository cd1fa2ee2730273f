#include "daemon/engine/parts/colour.h"

#include "daemon/engine/parts/parts.h"
#include "daemon/engine/state.h"

bool part_follows_emitter(const Performance *performance, const SoundPart *part, unsigned key)
{
    return part->holder == NO_SLOT &&
           (part->sound == performance->emitter->traits->sound || performance->terms.owns & key);
}

const CurveList *colour_curves(const Performance *performance, const SoundPart *part)
{
    if (part->flags & PART_IS_BODY)
        return NULL;
    return part_follows_emitter(performance, part, OWNS_CURVES)
               ? &performance->emitter->traits->curves
               : &part_recipe(performance, part)->curves;
}

bool colour_has_attack(const Performance *performance, const SoundPart *part)
{
    for (; part; part = part_holder(performance, part)) {
        const CurveList *curves = colour_curves(performance, part);
        for (int i = 0; curves && i < curves->count; i++) {
            const Curve *curve = performance->engine->view.curves[curves->slots[i]].curve;
            if (curve && curve->input == INPUT_ATTACK_TIME)
                return true;
        }
    }
    return false;
}

float colour_param(const Performance *performance, uint32_t slot)
{
    const Glide *own = own_params_find(&performance->emitter->traits->params, slot);
    return glide_at(own ? own : &performance->engine->view.params[slot].glide,
                    performance->engine->moment);
}

// A part's envelopes count from its own start and stop. A tail `is_spared` its holders' release.
static CurveInputs time_envelopes(const Performance *performance, const SoundPart *part,
                                  bool is_spared, const CurveInputs *whole)
{
    CurveInputs inputs = *whole;
    double time = (double)(whole->time - performance->origin),
           rate = performance->engine->config.rate;
    inputs.values[INPUT_ATTACK_TIME] = (float)((MIN(time, part->released) - part->began) / rate);
    inputs.values[INPUT_RELEASE_TIME] =
        is_spared || isinf(part->released) ? NAN : (float)((time - part->released) / rate);
    return inputs;
}

void colour_part(Output *output, const Performance *performance, const SoundPart *part,
                 const CurveInputs *inputs, float values[RECIPE_GLIDES], Modulation *curves)
{
    const View *view = &performance->engine->view;
    Frame time = inputs->time - performance->origin;
    float sum[RECIPE_GLIDES] = {[GLIDE_GAIN] = 1, [GLIDE_PITCH] = performance->pitch_lag};
    for (bool is_spared = false; part; part = part_holder(performance, part)) {
        sum[GLIDE_GAIN] *= part->gain * (is_spared ? 1 : glide_at(&part->fade, time));
        sum[GLIDE_PITCH] += part->pitch;
        if (part->flags & PART_IS_BODY)
            continue;
        const Recipe *recipe = part_recipe(performance, part);
        float own[RECIPE_GLIDES];
        for (GlideTarget target = 0; target < (GlideTarget)RECIPE_GLIDES; target++)
            own[target] = part_follows_emitter(performance, part, 1U << target)
                              ? values[target]
                              : glide_at(&recipe->glides[target], view->time);
        colour_add(sum, own);
        const CurveList *list = colour_curves(performance, part);
        if (list->count) {
            CurveInputs timed = time_envelopes(performance, part, is_spared, inputs);
            view_modulate(output, list, &timed, curves);
        }
        is_spared |= part->flags & PART_IS_TAIL;
    }
    memcpy(values, sum, sizeof sum);
}

void colour_tint(const Performance *performance, SoundPart *note)
{
    Frame now = performance->engine->moment;
    float sum[RECIPE_GLIDES] = {[GLIDE_GAIN] = 1};
    note->tinted_at = now;
    note->has_tint = true;
    for (const SoundPart *part = note; part; part = part_holder(performance, part)) {
        const CurveList *curves = colour_curves(performance, part);
        bool is_emitter_s = part_follows_emitter(performance, part, 0);
        note->has_tint &= !(curves && curves->count) && part->fade.to == 1 &&
                          (is_emitter_s || part->holder != NO_SLOT);
        sum[GLIDE_GAIN] *= part->gain;
        sum[GLIDE_PITCH] += part->pitch;
        if (is_emitter_s || part->flags & PART_IS_BODY)
            continue;
        float own[RECIPE_GLIDES];
        for (int i = 0; i < RECIPE_GLIDES; i++) {
            const Glide *glide = &part_recipe(performance, part)->glides[i];
            note->has_tint &= glide->end <= now;
            own[i] = glide->to;
        }
        colour_add(sum, own);
    }
    memcpy(note->tint, sum, sizeof sum);
}

bool colour_is_steady(const Performance *performance, const SoundPart *part)
{
    const CurveList *curves = colour_curves(performance, part);
    return isinf(part->ends) && !(curves && curves->count) &&
           !(part->sample && (part->sample->is_streamed || part->sample->channels > 2));
}
