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
        return &engine->buses.all[slot].gain;
    case GLIDE_BUS_LOWPASS:
        return &engine->buses.all[slot].lowpass;
    case GLIDE_LAYER_WEIGHT:
        return &engine->layers.all[slot].weight;
    case GLIDE_LAYER_MAX_WEIGHT:
        return &engine->layers.all[slot].max_weight;
    case GLIDE_LAYER_GAIN:
        return &engine->layers.all[slot].gain;
    default:
        return &engine->output.speakers[slot].gain;
    }
}

static void lend(Engine *engine, LoanType type, uint32_t slot, const void *loan)
{
    switch (type) {
    case LOAN_EMITTER:
        emitter_set_traits(engine, &engine->emitters.all[slot], loan);
        break;
    case LOAN_BUS:
        buses_set_traits(engine, slot, loan);
        break;
    case LOAN_LAYER:
        layers_set_traits(engine, slot, loan);
        break;
    case LOAN_CURVE:
        view_set_curve(engine, slot, loan);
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

static void place_listener(Engine *engine, Placement placement, Vec3 point)
{
    Listener *listener = &engine->view.listener;
    if (placement == PLACE_LISTENER) {
        motion_report(&listener->position, point, engine->moment, &engine->view.scale);
    } else if (placement == PLACE_LISTENER_AT_ONCE) {
        motion_teleport(&listener->position, point, engine->moment);
    } else {
        // A direction turns as smoothly as a point on the unit sphere moves.
        MotionScale scale = {engine->view.scale.rate, 1, INFINITY};
        motion_report(placement == PLACE_LISTENER_UP ? &listener->up : &listener->forward,
                      vec3_unit(point), engine->moment, &scale);
    }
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
        place_listener(engine, command->which, command->point);
    else if (command->type == COMMAND_LEND)
        lend(engine, command->which, slot, command->loan);
    else if (command->type == COMMAND_HUSH)
        rooms_hush(&engine->rooms);
    else if (command->type == COMMAND_SPEED_OF_SOUND)
        engine->view.scale.speed_of_sound = (float)command->number * engine->view.scale.metre;
    else if (command->type == COMMAND_SPEAKER_DELAY)
        engine->output.speakers[slot].delay = command->number;
    else if (command->type == COMMAND_SPEAKER_TEST)
        engine->output.speakers[slot].test_end = engine->moment + command->frames;
    else
        apply_to_emitter(engine, &engine->emitters.all[slot], command);
}
