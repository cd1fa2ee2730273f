#include "daemon/engine/shading.h"

#include <string.h>

#include "daemon/engine/state.h"

enum { VALUES = sizeof(Shading) / sizeof(float) };

// Following is slow enough to join up the tracer's frames, and quick enough for a door.
static const float FOLLOWING_SECONDS = 0.1F;
static const float SWITCHING_SECONDS = 0.4F, SWITCHING_SECONDS_MOST = 1, SWITCHING_DB_A_SECOND = 20;

void shading_borrow(Engine *engine, Emitter *emitter, Shades *shades)
{
    Shades *old = emitter->shades;
    if (old && shades) {
        shades->near = old->near;
        memcpy(shades->each, old->each, MIN(old->count, shades->count) * sizeof(ShadeGlide));
    }
    emitter->shades = shades;
    if (old)
        engine_return_loan(engine, LOAN_SHADES, old);
}

static Vec3 vec3_of(const float *xyz)
{
    return (Vec3){xyz[0], xyz[1], xyz[2]};
}

static Shading glide_shade(const ShadeGlide *glide, Frame time)
{
    if (time >= glide->end)
        return glide->to;
    float from[VALUES], to[VALUES];
    float done = (float)MAX(time - glide->start, 0) / (float)(glide->end - glide->start);
    memcpy(from, &glide->from, sizeof from);
    memcpy(to, &glide->to, sizeof to);
    for (int i = 0; i < VALUES; i++)
        from[i] += done * (to[i] - from[i]);
    Shading shading;
    memcpy(&shading, from, sizeof shading);
    return shading;
}

void shading_aim(Engine *engine, Emitter *emitter, int listener, const Shade *shade, ShadePace pace)
{
    ShadeGlide *glide = &emitter->shades->each[listener];
    Frame now = engine->moment;
    Shading from = glide_shade(glide, now);
    float seconds = pace == SHADE_FOLLOWING
                        ? FOLLOWING_SECONDS
                        : CLAMP(fabsf(shade->db - from.shade.db) / SWITCHING_DB_A_SECOND,
                                SWITCHING_SECONDS, SWITCHING_SECONDS_MOST);
    // News that comes during a switch does not hurry it.
    Frame end = pace == SHADE_AT_ONCE
                    ? now
                    : MAX(now + (Frame)(seconds * engine->view.scale.rate), glide->end);
    *glide = (ShadeGlide){from, {*shade, (float)vec3_length(vec3_of(shade->arrival))}, now, end};
    emitter->glides_end = MAX(emitter->glides_end, end);
    if (!emitter->is_away)
        emitters_notice(engine, emitter);
}

Shading shading_at(const Emitter *emitter, int listener, Frame time)
{
    const Shades *shades = emitter->shades;
    return listener < shades->count ? glide_shade(&shades->each[listener], time) : (Shading){0};
}

// The direction in which the head sees what is `offset` from the listener's focus, in its own axes.
static Vec3 seen_by(const Listener *listener, Vec3 offset)
{
    return vec3_unit(basis_to_local(&listener->facing,
                                    vec3_add(vec3_sub(listener->place, listener->head), offset)));
}

void shading_turn(const Output *output, const Listener *listener, const Shading *shading,
                  Vec3 offset, Aim *aim)
{
    const Engine *engine = output->engine;
    const Shade *shade = &shading->shade;
    double distance = vec3_length(offset), share = shading->share, extra = shade->extra / share;
    Vec3 arrival = vec3_of(shade->arrival);
    Vec3 round = vec3_scale(seen_by(listener, vec3_scale(vec3_unit(arrival), distance + extra)),
                            vec3_length(arrival));
    // A wide sound keeps its own middle and width while it is only just hidden.
    double depth = share * MIN(extra / engine->view.scale.metre, 1);
    Vec3 way = vec3_add(vec3_add(round, vec3_scale(vec3_of(aim->direction), 1 - depth)),
                        vec3_scale(seen_by(listener, offset), depth - share));
    double agreement = vec3_length(way);
    aim->spread = (float)MAX(aim->spread * (1 - depth), 1 - agreement);
    aim->nearness /= 1 + aim->nearness * shade->extra / engine->view.scale.metre;
    if (agreement > 1e-6) {
        aim->direction[0] = (float)(way.x / agreement);
        aim->direction[1] = (float)(way.y / agreement);
        aim->direction[2] = (float)(way.z / agreement);
    }
    if (output->panner->rig.dbap)
        aim->place = vec3_add(aim->place, world_in_metres(&engine->config.world,
                                                          vec3_sub(vec3_scale(arrival, distance),
                                                                   vec3_scale(offset, share))));
}

Vec3 shading_departure(const Shading *shading, Vec3 offset)
{
    return vec3_unit(vec3_sub(vec3_of(shading->shade.departure),
                              vec3_scale(vec3_unit(offset), 1 - shading->share)));
}
