#include "daemon/engine/hearing.h"

#include "daemon/dsp/kernels/vector.h"
#include "daemon/engine/bearing.h"
#include "daemon/engine/parts/colour.h"
#include "daemon/engine/parts/life.h"
#include "daemon/engine/shading.h"
#include "daemon/engine/shared_gain.h"
#include "daemon/engine/split_screen.h"
#include "daemon/engine/state.h"
#include "daemon/model/air.h"

static const float SPEED_MIN = 1.0F / 32;

static inline float value_of(const Emitter *emitter, GlideTarget target, Frame time)
{
    return time >= emitter->glides_end ? emitter->settled[target]
                                       : glide_at(&emitter->glides[target], time);
}

static float cone_factor(const Cone *cone, float angle)
{
    if (angle <= cone->inner)
        return 1;
    if (angle >= cone->outer)
        return cone->outer_gain;
    return 1 + (cone->outer_gain - 1) * (angle - cone->inner) / (cone->outer - cone->inner);
}

// (c + the listener's speed of approach) / (c - the emitter's).
static float doppler_ratio(const Engine *engine, const Listener *listener, const Emitter *emitter,
                           const Bearing *bearing)
{
    const View *view = &engine->view;
    const EmitterTraits *traits = emitter->traits;
    Vec3 outward = vec3_scale(bearing->offset,
                              traits->doppler / (bearing->distance * view->scale.speed_of_sound));
    double ours = traits->is_relative ? 0 : vec3_dot(listener->velocity, outward);
    double its = vec3_dot(motion_velocity(&emitter->motion, engine->moment, &view->scale), outward);
    return (float)(MAX(1 + ours, 0.1) / MAX(1 + its, 0.1));
}

// A paused emitter's envelopes stand where it was paused.
static Frame own_time(const Engine *engine, const Emitter *emitter)
{
    return emitter->is_paused ? emitter->playhead.at : engine->view.time;
}

static inline CurveInputs inputs_of(const Output *output, const Emitter *emitter,
                                    const Bearing *bearing)
{
    const Engine *engine = output->engine;
    Frame time = own_time(engine, emitter);
    float second = engine->view.scale.rate;
    Frame began = emitter->started_at + emitter_playhead(emitter, output->index)->lag;
    CurveInputs inputs = {{
        [INPUT_ATTACK_TIME] = (float)MAX(MIN(time, emitter->stopped_at) - began, 0) / second,
        [INPUT_RELEASE_TIME] =
            emitter->is_releasing ? (float)(time - emitter->stopped_at) / second : NAN,
        [INPUT_DISTANCE] = bearing->distance + bearing->detour,
        [INPUT_ANGLE] = bearing->angle,
        [INPUT_INSTANCES] = (float)engine->emitters.instances[emitter->traits->sound],
    }};
    if (engine->view.ignores_attacks)
        inputs.values[INPUT_ATTACK_TIME] = NAN;
    inputs.params = emitter->traits->params;
    inputs.time = time;
    return inputs;
}

static void modulate(Output *output, const Emitter *emitter, const Bearing *bearing,
                     Modulation *sum)
{
    CurveInputs inputs = inputs_of(output, emitter, bearing);
    view_modulate(output, &emitter->traits->curves, &inputs, sum);
}

// The values that a part has of its own, by GlideTarget, and what its curves add.
TEMPLATE void find_colour(Output *output, const Emitter *emitter, const SoundPart *part,
                          const Bearing *bearing, float *values, Modulation *curves)
{
    for (GlideTarget target = 0; target < (GlideTarget)RECIPE_GLIDES; target++)
        values[target] = value_of(emitter, target, output->engine->view.time);
    if (part && part->has_tint && tint_is_fresh(output->engine, emitter->performance, part))
        return colour_add(values, part->tint);
    if (part) {
        CurveInputs inputs = inputs_of(output, emitter, bearing);
        return colour_part(output, emitter->performance, part, &inputs, values, curves);
    }
    values[GLIDE_GAIN] *= emitter->random_gain;
    values[GLIDE_PITCH] += emitter->random_pitch;
    if (emitter->traits->curves.count)
        modulate(output, emitter, bearing, curves);
}

static inline float decibels(float db)
{
    return db == 0 ? 1 : db_to_gain(db);
}

Presence hear_presence(Output *output, const Emitter *emitter, int layer)
{
    if (emitter->life != LIFE_PLAYING || !emitter->traits->is_ambience ||
        emitter->traits->layer != layer || !(emitter->traits->outputs & bit_of(output->index)))
        return (Presence){0};
    Modulation curves = modulation_none();
    modulate(output, emitter, &(Bearing){0}, &curves);
    Frame time = own_time(output->engine, emitter);
    float gain = value_of(emitter, GLIDE_STOP, time) * decibels(MIN(curves.release_db, 0));
    if (emitter->performance)
        gain *= performance_presence(emitter->performance, time);
    return (Presence){curves.weight, gain * gain};
}

static inline int32_t step_of(Emitter *emitter, float pitch, float doppler)
{
    if (pitch != emitter->pitch) {
        emitter->pitch = pitch;
        emitter->pitch_ratio = exp2f(pitch / 12);
    }
    float speed = emitter->pitch_ratio * doppler;
    return (int32_t)(CLAMP(speed, SPEED_MIN, RESAMPLE_SPEED_MAX) * UNIT_STEP);
}

static inline float lowpass_of(const Emitter *emitter, float own, const Modulation *curves,
                               Frame time, float traced)
{
    float walls = value_of(emitter, GLIDE_OCCLUSION_LOWPASS, time) + traced;
    return lowpass_hz(MIN(own, walls), curves->lowpass);
}

TEMPLATE void gather_factors(Output *output, const Emitter *emitter, const Bearing *bearing,
                             float gain, const Modulation *curves, float *factors)
{
    Engine *engine = output->engine;
    const EmitterTraits *traits = emitter->traits;
    Frame time = engine->view.time;
    factors[FACTOR_GAIN] = traits->is_muted ? 0 : gain;
    factors[FACTOR_TAGS] = tags_factor(&engine->view, traits);
    factors[FACTOR_CURVES] = decibels(curves->db + curves->release_db);
    factors[FACTOR_DISTANCE] =
        traits->is_placed ? rolloff_factor(&traits->rolloff, bearing->distance) : 1;
    factors[FACTOR_CONE] = cone_factor(&traits->cone, bearing->angle);
    factors[FACTOR_OCCLUSION] = decibels(value_of(emitter, GLIDE_OCCLUSION_DB, time));
    factors[FACTOR_AIR] =
        engine->acoustics.has_air
            ? air_gain((bearing->distance + bearing->detour) / engine->view.scale.metre)
            : 1;
    factors[FACTOR_AMBIENCE] = ambience_factor(output, traits);
    factors[FACTOR_STOP] = value_of(emitter, GLIDE_STOP, own_time(engine, emitter));
    factors[FACTOR_BUSES] = bus_view(output, traits->bus)->gain;
    factors[FACTOR_OUTPUT] = 1;
}

// A sound that only its buses make too quiet to hear is still mixed, for their meters and effects.
static inline void set_level(Sounding *sound, float gain, float bus_gain)
{
    float level = gain * bus_gain;
    sound->gain = MIN(gain, 1e6F);
    sound->level = level > SILENCE || (gain > SILENCE && bus_gain > SILENCE) ? MIN(level, 1e6F) : 0;
}

static inline float through_air(const Engine *engine, float lowpass, float distance)
{
    float air =
        engine->acoustics.has_air ? air_cutoff(distance / engine->view.scale.metre) : INFINITY;
    return MIN(lowpass, air);
}

// The air's dulling, and the rooms. The rooms' rays have met the walls, so only an `occlusion` that
// is set by hand counts here.
static void add_acoustics(const Output *output, const Listener *listener, const Emitter *emitter,
                          const Bearing *bearing, float lowpass, const Modulation *curves,
                          Hearing *hearing)
{
    const Engine *engine = output->engine;
    const float *f = hearing->factors;
    Sounding *sound = &hearing->sound;
    RoomSounding *room = &hearing->room;
    Frame time = engine->view.time;
    sound->lowpass = through_air(engine, sound->lowpass, bearing->distance + bearing->detour);
    if (emitter->traits->restricted & bit_of(output->index))
        return;
    Vec3 place = vec3_add(listener->place, bearing->offset);
    if (emitter->traits->is_relative)
        place =
            vec3_add(listener->head,
                     basis_to_world(&listener->facing,
                                    basis_to_local(&engine->config.world.axes, bearing->offset)));
    float gain = (f[FACTOR_GAIN] * f[FACTOR_CURVES]) * (f[FACTOR_TAGS] * f[FACTOR_AMBIENCE]) *
                 (f[FACTOR_STOP] * value_of(emitter, GLIDE_ROOM, time));
    gain *= decibels(value_of(emitter, GLIDE_OCCLUSION_DB, time));
    hear_room(engine, listener, emitter, place, bearing->distance, gain, room);
    room->lowpass =
        through_air(engine, lowpass_of(emitter, lowpass, curves, time, 0), bearing->distance);
    room->highpass = sound->highpass;
    room->level = room->level * f[FACTOR_BUSES] > SILENCE ? room->level * f[FACTOR_BUSES] : 0;
    sound->level = MAX(sound->level, MIN(room->level, 1e6F));
    // The tracer must also follow one that its cone alone silences.
    hearing->open_level = MAX(hearing->open_level, room->level);
}

TEMPLATE void hear_by(Output *output, const Listener *listener, Emitter *emitter,
                      const SoundPart *part, Hearing *hearing)
{
    const Engine *engine = output->engine;
    const EmitterTraits *traits = emitter->traits;
    Frame time = engine->view.time;
    Sounding *sound = &hearing->sound;
    sound->aim = (Aim){.direction = {0, 0, 1}};
    Shading now, *shading = emitter->shades ? &now : NULL;
    if (shading)
        now = shading_at(emitter, (int)(listener - engine->listeners), time);
    Bearing bearing =
        traits->is_placed ? locate(output, listener, emitter, shading, &sound->aim) : (Bearing){0};
    Modulation curves = modulation_none();
    float own[RECIPE_GLIDES];
    find_colour(output, emitter, part, &bearing, own, &curves);

    const float *f = hearing->factors;
    gather_factors(output, emitter, &bearing, own[GLIDE_GAIN], &curves, hearing->factors);
    if (shading)
        hearing->factors[FACTOR_OCCLUSION] *= decibels(now.shade.db);
    hearing->distance = bearing.distance;
    sound->source_gain = (f[FACTOR_GAIN] * f[FACTOR_CURVES]) * f[FACTOR_STOP] *
                         (f[FACTOR_TAGS] * f[FACTOR_AMBIENCE]);
    float open_gain = sound->source_gain * f[FACTOR_CONE] * f[FACTOR_AIR] * f[FACTOR_DISTANCE];
    hearing->open_level = open_gain * f[FACTOR_BUSES];
    set_level(sound, open_gain * f[FACTOR_OCCLUSION], f[FACTOR_BUSES]);
    sound->reverb = own[GLIDE_REVERB] + curves.reverb;
    sound->lowpass =
        lowpass_of(emitter, own[GLIDE_LOWPASS], &curves, time, shading ? now.shade.octaves : 0);
    sound->highpass = highpass_hz(own[GLIDE_HIGHPASS], curves.highpass);
    sound->tilt = shading ? now.shade.tilt : (Tilt){0};
    if (shading)
        sound->gain *= 1 - now.shade.filtered;
    hearing->dry_level = sound->level;
    hearing->room.gain = hearing->room.level = 0;
    if (engine->acoustics.is_on && traits->is_placed)
        add_acoustics(output, listener, emitter, &bearing, own[GLIDE_LOWPASS], &curves, hearing);

    hearing->is_away = traits->is_placed && is_out_of_range(&traits->rolloff, bearing.distance);
    if (shading)
        shading_note_range(emitter, (int)(listener - engine->listeners), !hearing->is_away);
    const BusView *bus = &output->buses.all[traits->bus].view;
    hearing->changes_speed =
        curves.bends_pitch || bus->bends_pitch ||
        (time < emitter->glides_end && time < emitter->glides[GLIDE_PITCH].end);
    bool is_shifted = traits->doppler > 0 && bearing.distance > 0 && !hearing->is_away;
    bool leads = output->index == traits->lead_output && listener == output->listeners[0];
    float pitch = leads ? own[GLIDE_PITCH] + curves.pitch + bus->pitch : emitter->pitch;
    hearing->step = step_of(emitter, pitch,
                            is_shifted ? doppler_ratio(engine, listener, emitter, &bearing) : 1);
}

static void hear_by_several(Output *output, Emitter *emitter, const SoundPart *part,
                            Hearing *hearing)
{
    Hearing each[LISTENERS_MAX];
    for (int i = 0; i < output->listener_count; i++)
        hear_by(output, output->listeners[i], emitter, part, &each[i]);
    split_screen_merge(each, output->listener_count, output->engine->view.scale.metre, hearing);
}

static void hear_on(Output *output, Emitter *emitter, const SoundPart *part, Hearing *hearing)
{
    if (output->listener_count > 1 && emitter->traits->is_placed)
        hear_by_several(output, emitter, part, hearing);
    else
        hear_by(output, output->listeners[0], emitter, part, hearing);
}

static inline void follow_journey(const Engine *engine, Emitter *emitter)
{
    if (emitter->traits->journey)
        motion_follow(&emitter->motion, emitter->traits->journey, engine->view.time,
                      engine->moment);
}

bool hear_place(Engine *engine, Emitter *emitter, Voice *first)
{
    const EmitterTraits *traits = emitter->traits;
    float walls = decibels(emitter->settled[GLIDE_OCCLUSION_DB]), open_level = 0;
    uint64_t voiced = 0;
    for (const Voice *voice = first; voice; voice = voice->fellow)
        voiced |= bit_of(voice->output);
    if (voiced != traits->outputs)
        return false;
    follow_journey(engine, emitter);
    for (Voice *voice = first; voice; voice = voice->fellow) {
        Output *output = voice->path->output;
        Sounding *sound = &voice->path->sound;
        if (output->listener_count > 1)
            return false;
        Aim before = sound->aim;
        Bearing bearing = locate(output, output->listeners[0], emitter, NULL, &sound->aim);
        float open_gain = sound->source_gain * cone_factor(&traits->cone, bearing.angle) *
                          rolloff_factor(&traits->rolloff, bearing.distance);
        float buses = bus_view(output, traits->bus)->gain;
        set_level(sound, open_gain * walls, buses);
        open_level = MAX(open_level, open_gain * buses);
        if (!(sound->level > 0)) {
            sound->aim = before; // it fades out where it was last heard
            return false;
        }
    }
    emitter->open_level = open_level;
    return true;
}

void hear_part(Engine *engine, Emitter *emitter, const SoundPart *part, Hearings *hearings)
{
    int lead = emitter->traits->lead_output;
    crowd_catch_up(engine, emitter);
    follow_journey(engine, emitter);
    hear_on(&engine->outputs[lead], emitter, part, &hearings->each[lead]);
    hearings->audible = 0;
    hearings->loudest = lead;
    hearings->is_away = true;
    hearings->shared_gain = emitter->open_level = 0;
    FOR_EACH_BIT (output, emitter->traits->outputs) {
        Hearing *hearing = &hearings->each[output];
        if ((int)output != lead)
            hear_on(&engine->outputs[output], emitter, part, hearing);
        const float *f = hearing->factors;
        hearings->audible |= hearing->sound.level > 0 ? bit_of(output) : 0;
        if (hearing->sound.level > hearings->each[hearings->loudest].sound.level)
            hearings->loudest = output;
        hearings->is_away &= hearing->is_away;
        hearings->shared_gain +=
            weigh_shared_gain(output, f[FACTOR_TAGS], f[FACTOR_AMBIENCE], f[FACTOR_BUSES]);
        emitter->open_level = MAX(emitter->open_level, hearing->open_level);
    }
}

float hear_prominence(Engine *engine, Emitter *emitter)
{
    Hearings hearings;
    engine->view.ignores_attacks = true;
    hear(engine, emitter, &hearings);
    engine->view.ignores_attacks = false;
    float loudest = 0;
    FOR_EACH_BIT (output, emitter->traits->is_muted ? 0 : emitter->traits->outputs) {
        float level =
            MAX(value_of(emitter, GLIDE_GAIN, engine->view.time), emitter->settled[GLIDE_GAIN]);
        for (Factor factor = FACTOR_GAIN + 1; factor < FACTOR_COUNT; factor++)
            level *= hearings.each[output].factors[factor];
        loudest = MAX(loudest, level);
    }
    return loudest > SILENCE ? loudest : 0;
}
