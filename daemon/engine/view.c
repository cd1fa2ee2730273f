#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/engine/state.h"
#include "protocol/schema/validate.h"

bool view_init(View *view, const EngineConfig *config)
{
    float metre = (float)config->world.units_per_metre;
    *view = (View){
        .epoch = 1,
        .is_stale = true,
        .scale = {(float)config->rate, metre,
                  (float)setting_default(KEY_SPEED_OF_SOUND)->numbers[0] * metre},
        .segment = segment_frames(config->rate),
        .tags = memory_resident(KINDS[KIND_TAG].most, sizeof(Dial)),
        .params = memory_resident(KINDS[KIND_PARAM].most, sizeof(Dial)),
        .curves = memory_resident(KINDS[KIND_CURVE].most, sizeof(CurveSlot)),
    };
    return view->tags && view->params && view->curves;
}

void view_clear(View *view)
{
    for (int i = 0; view->curves && i < KINDS[KIND_CURVE].most; i++)
        g_free((void *)view->curves[i].curve);
    free(view->tags);
    free(view->params);
    free(view->curves);
}

void view_set_curve(Engine *engine, uint32_t slot, const Curve *curve)
{
    View *view = &engine->view;
    const Curve *old = view->curves[slot].curve;
    view->angle_curves +=
        (curve && curve->input == INPUT_ANGLE) - (old && old->input == INPUT_ANGLE);
    view->curves[slot].curve = curve;
    engine_return_loan(engine, LOAN_CURVE, old);
}

static int find_own_param(const TracedParams *params, uint32_t slot)
{
    int index = 0;
    while (index < params->count && params->each[index].slot != slot)
        index++;
    return index;
}

void view_glide_own_param(Output *output, uint32_t slot, Move move)
{
    TracedParams *params = &output->params;
    int index = find_own_param(params, slot);
    if (index < params->count) {
        glide_start(&params->each[index].dial.glide, output->engine->moment, move);
    } else if (index < TRACED_PARAMS_MAX) {
        params->each[index].slot = slot;
        params->each[params->count++].dial = (Dial){glide_holding(move.to)};
    }
}

void view_share_param(Engine *engine, uint32_t slot)
{
    FOR_EACH_OUTPUT (output, engine) {
        TracedParams *params = &output->params;
        int index = find_own_param(params, slot);
        if (index < params->count)
            params->each[index] = params->each[--params->count];
    }
}

float view_param(Output *output, uint32_t slot)
{
    View *view = &output->engine->view;
    int index = find_own_param(&output->params, slot);
    return view_dial(view, index < output->params.count ? &output->params.each[index].dial
                                                        : &view->params[slot]);
}

static void look(Engine *engine, Frame time, Frame place_time)
{
    View *view = &engine->view;
    if (!view->is_stale && view->time == time && view->place_time == place_time)
        return;
    view->time = time;
    view->place_time = place_time;
    view->is_stale = false;
    view->epoch++;
    for (int i = 0; i < engine->listener_count; i++)
        listener_look(engine, &engine->listeners[i]);
}

void view_now(Engine *engine)
{
    look(engine, engine->moment, FRAME_NEVER);
}

void view_ahead(Engine *engine)
{
    look(engine, engine->moment + engine->segment * 3 / 2, engine->moment);
}

static float shared_curve_value(Output *output, CurveSlot *slot)
{
    View *view = &output->engine->view;
    const Curve *curve = slot->curve;
    if (slot->memo.epoch != view->epoch || slot->output != output) {
        float input = curve->input == INPUT_PARAM
                          ? view_param(output, curve->source)
                          : gain_to_db(output->buses.all[curve->source].meter);
        slot->memo = (Memo){view->epoch, curve_at(curve, input)};
        slot->output = output;
    }
    return slot->memo.value;
}

static inline void add_output(Modulation *sum, const Curve *curve, float value)
{
    switch (curve->output) {
    case OUTPUT_POWER:
        value = 10 * log10f(MAX(value, SILENCE * SILENCE * SILENCE));
        G_GNUC_FALLTHROUGH;
    case OUTPUT_DB:
        *(curve->input == INPUT_RELEASE_TIME ? &sum->release_db : &sum->db) += value;
        break;
    case OUTPUT_RATE:
        value = 12 * log2f(MAX(value, SILENCE));
        G_GNUC_FALLTHROUGH;
    case OUTPUT_PITCH:
        sum->pitch += value;
        sum->bends_pitch = true;
        break;
    case OUTPUT_LOWPASS:
        sum->lowpass = MIN(sum->lowpass, value);
        break;
    case OUTPUT_REVERB:
        sum->reverb += value;
        break;
    case OUTPUT_HIGHPASS:
        sum->highpass = MAX(sum->highpass, value);
        break;
    case OUTPUT_MIX:
        sum->mix *= value;
        break;
    case OUTPUT_WEIGHT:
        sum->weight = MIN(sum->weight, value);
        break;
    }
}

void view_modulate(Output *output, const CurveList *curves, const CurveInputs *inputs,
                   Modulation *sum)
{
    for (int i = 0; i < curves->count; i++) {
        CurveSlot *slot = &output->engine->view.curves[curves->slots[i]];
        const Curve *curve = slot->curve;
        const Glide *own = curve && inputs && curve->input == INPUT_PARAM
                               ? own_params_find(&inputs->params, curve->source)
                               : NULL;
        if (own)
            add_output(sum, curve, curve_at(curve, glide_at(own, inputs->time)));
        else if (curve && curve->input >= INPUT_PARAM)
            add_output(sum, curve, shared_curve_value(output, slot));
        else if (curve && inputs && !isnan(inputs->values[curve->input]))
            add_output(sum, curve, curve_at(curve, inputs->values[curve->input]));
    }
}

Frame view_release_frames(const View *view, const CurveList *curves)
{
    float of_level = INFINITY, of_others = INFINITY;
    for (int i = 0; i < curves->count; i++) {
        const Curve *curve = view->curves[curves->slots[i]].curve;
        if (curve && curve->input == INPUT_RELEASE_TIME) {
            float *shortest = curve_drives_level(curve) ? &of_level : &of_others;
            *shortest = MIN(*shortest, curve_end(curve));
        }
    }
    float seconds = isfinite(of_level) ? of_level : isfinite(of_others) ? of_others : 0;
    return llround(MAX(seconds, 0) * (double)view->scale.rate);
}
