#include "daemon/engine/commands.h"

#include "daemon/engine/answers.h"
#include "daemon/engine/state.h"

static Glide *shared_glide(Engine *engine, GlideTarget target, uint32_t slot)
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
    default:
        return &engine->output.speakers.all[slot].gain;
    }
}

static void lend(Engine *engine, LoanType type, uint32_t slot, void *loan)
{
    switch (type) {
    case LOAN_EMITTER:
        emitter_set_traits(engine, &engine->emitters.all[slot], loan);
        break;
    case LOAN_BUS:
        desk_set_bus(engine, slot, loan);
        break;
    case LOAN_EFFECT:
        desk_set_effect(engine, slot, loan);
        break;
    case LOAN_LAYER:
        layers_set_traits(engine, slot, loan);
        break;
    case LOAN_CURVE:
        view_set_curve(engine, slot, loan);
        break;
    default:
        output_borrow(&engine->output, type, slot, loan);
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

static void apply_to_emitter(Engine *engine, Emitter *emitter, const Command *command)
{
    emitter->changed_at = engine->moment;
    switch (command->type) {
    case COMMAND_GLIDE:
        emitter_glide(engine, emitter, command->which, command->move);
        break;
    case COMMAND_PLACE:
        place_emitter(engine, command->which, emitter, command->point);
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
    engine->view.is_stale = true;
    if (command->type == COMMAND_GLIDE && command->which >= EMITTER_GLIDES)
        glide_start(shared_glide(engine, command->which, slot), engine->moment, command->move);
    else if (command->type == COMMAND_PLACE && command->which >= PLACE_LISTENER)
        listener_place(engine, &engine->output.listener, command->which, command->point);
    else if (command->type == COMMAND_LEND)
        lend(engine, command->which, slot, command->loan);
    else if (command->type == COMMAND_HUSH)
        output_hush(&engine->output);
    else if (command->type == COMMAND_SPEED_OF_SOUND)
        engine->view.scale.speed_of_sound = (float)command->number * engine->view.scale.metre;
    else if (command->type == COMMAND_SPEAKER_DELAY)
        engine->output.speakers.all[slot].delay = command->number;
    else if (command->type == COMMAND_SPEAKER_TEST)
        engine->output.speakers.all[slot].test_end = engine->moment + command->frames;
    else
        apply_to_emitter(engine, &engine->emitters.all[slot], command);
}
