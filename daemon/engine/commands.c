#include "daemon/engine/commands.h"

#include "daemon/engine/answers.h"
#include "daemon/engine/parts/lending.h"
#include "daemon/engine/shading.h"
#include "daemon/engine/state.h"

static Glide *shared_glide(Engine *engine, Output *output, GlideTarget target, uint32_t slot)
{
    switch (target) {
    case GLIDE_TAG:
        return &engine->view.tags[slot].glide;
    case GLIDE_PARAM:
        return &engine->view.params[slot].glide;
    case GLIDE_BUS_GAIN:
        return &engine->desk.buses[slot].gain;
    case GLIDE_BUS_PITCH:
        return &engine->desk.buses[slot].pitch;
    case GLIDE_BUS_LOWPASS:
        return &engine->desk.buses[slot].lowpass;
    case GLIDE_BUS_HIGHPASS:
        return &engine->desk.buses[slot].highpass;
    case GLIDE_LAYER_WEIGHT:
        return &engine->layers.all[slot].weight;
    case GLIDE_LAYER_MAX_WEIGHT:
        return &engine->layers.all[slot].max_weight;
    case GLIDE_LAYER_GAIN:
        return &engine->layers.all[slot].gain;
    case GLIDE_OUTPUT_GAIN:
        return &output->speakers.gain;
    case GLIDE_CROSSOVER:
        return &output->speakers.crossover_hz;
    default:
        return &output->speakers.all[slot].gain;
    }
}

static void lend(Engine *engine, Output *output, LoanType type, uint32_t slot, void *loan)
{
    switch (type) {
    case LOAN_EMITTER:
        emitter_set_traits(engine, &engine->emitters.all[slot], loan);
        break;
    case LOAN_CROWD_GLIDE:
        crowd_borrow(engine, loan);
        break;
    case LOAN_RESPONSE:
        responses_take(engine, &engine->emitters.all[slot], loan);
        break;
    case LOAN_ACOUSTICS:
        acoustics_set_traits(engine, loan);
        break;
    case LOAN_SHADES:
        shading_borrow(engine, &engine->emitters.all[slot], loan);
        break;
    case LOAN_BUS:
        desk_set_bus(engine, slot, loan);
        break;
    case LOAN_EFFECT:
        desk_set_effect(engine, slot, loan);
        break;
    case LOAN_RECIPE:
        performances_set_recipe(engine, slot, loan);
        break;
    case LOAN_PERFORMANCE:
        performance_borrow(engine, &engine->emitters.all[slot], loan);
        break;
    case LOAN_LAYER:
        layers_set_traits(engine, slot, loan);
        break;
    case LOAN_JOURNEY:
        listener_set_journey(engine, &engine->listeners[slot], loan);
        break;
    case LOAN_CURVE:
        view_set_curve(engine, slot, loan);
        break;
    default:
        output_borrow(output, type, slot, loan);
        break;
    }
}

static void place_emitter(Engine *engine, Placement placement, Emitter *emitter, Vec3 point)
{
    if (placement == PLACE_EMITTER_FORWARD) {
        emitter_face(emitter, point);
        return;
    }
    if (placement == PLACE_EMITTER)
        motion_report(&emitter->motion, point, engine->moment, &engine->view.scale);
    else
        motion_teleport(&emitter->motion, point, engine->moment);
    emitters_moved(engine, emitter);
}

static void place_listener(Engine *engine, uint32_t slot, Placement placement, Vec3 point)
{
    engine->listener_count = MAX(engine->listener_count, (int)slot + 1);
    listener_move(engine, &engine->listeners[slot], placement, point);
}

static void hush(Engine *engine)
{
    FOR_EACH_OUTPUT (output, engine)
        output_hush(output);
}

static void apply_to_emitter(Engine *engine, Emitter *emitter, const Command *command)
{
    crowd_catch_up(engine, emitter);
    *(command->type == COMMAND_PLACE ? &emitter->placed_at : &emitter->changed_at) = engine->moment;
    switch (command->type) {
    case COMMAND_GLIDE:
        emitter_glide(engine, emitter, command->which, command->move);
        break;
    case COMMAND_PLACE:
        place_emitter(engine, command->which, emitter, command->point);
        break;
    case COMMAND_SHADE:
        shading_aim(engine, emitter, command->listener, &command->shade, command->which);
        break;
    case COMMAND_CLEAR:
        emitter_clear(engine, emitter);
        break;
    case COMMAND_START:
        emitter_start(engine, emitter, &command->start);
        break;
    case COMMAND_LOADED:
        emitter_loaded(engine, emitter, command->sample, command->which);
        break;
    case COMMAND_STOP:
        emitter_stop(engine, emitter, command->frames, command->which);
        break;
    case COMMAND_PAUSE:
        emitter_pause(engine, emitter, command->which);
        break;
    case COMMAND_GO:
        emitter_go(engine, emitter, command->which);
        break;
    case COMMAND_RESUME:
        emitter_resume(engine, emitter, &command->progress);
        break;
    default:
        emitter_seek(engine, emitter, command->number);
        break;
    }
}

void engine_apply(Engine *engine, const Command *command)
{
    uint32_t slot = command->slot;
    if (command->type == COMMAND_ASK) {
        engine_answer(engine, slot, command->inquiry);
        return;
    }
    Output *output = &engine->outputs[command->output];
    engine->view.is_stale = true;
    if (command->type == COMMAND_GLIDE && command->which == GLIDE_OUTPUT_PARAM)
        view_glide_own_param(output, slot, command->move);
    else if (command->type == COMMAND_SHARE_PARAM)
        view_share_param(engine, slot);
    else if (command->type == COMMAND_GLIDE && command->which >= EMITTER_GLIDES)
        glide_start(shared_glide(engine, output, command->which, slot), engine->moment,
                    command->move);
    else if (command->type == COMMAND_PLACE && command->which >= PLACE_LISTENER)
        place_listener(engine, slot, command->which, command->point);
    else if (command->type == COMMAND_LEND)
        lend(engine, output, command->which, slot, command->loan);
    else if (command->type == COMMAND_HUSH)
        hush(engine);
    else if (command->type == COMMAND_BEATS)
        performances_set_beats(engine, &command->beats);
    else if (command->type == COMMAND_SPEED_OF_SOUND)
        engine->view.scale.speed_of_sound = (float)command->number * engine->view.scale.metre;
    else if (command->type == COMMAND_SPEAKER_TRIM)
        speaker_trim(&output->speakers.all[slot], command->number, command->which);
    else if (command->type == COMMAND_SPEAKER_TEST)
        output->speakers.all[slot].test_end = engine->moment + command->frames;
    else
        apply_to_emitter(engine, &engine->emitters.all[slot], command);
}
