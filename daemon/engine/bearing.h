// Where an emitter is, as one listener has it: its distance, its direction and its width. A tick
// spends much of its time here, so all is inline.
#pragma once

#include "daemon/base/smoothstep.h"
#include "daemon/dsp/kernels/vector.h"
#include "daemon/engine/shading.h"
#include "daemon/engine/state.h"

static const float BLUR_METRES_MAX = 100;

// An emitter as seen from the listener.
typedef struct {
    Vec3 offset; // in the world's axes; for a relative emitter, as if the listener had not turned
    float distance, angle;
    float detour; // how much further it comes, on average, round walls
} Bearing;

static inline bool is_out_of_range(const Rolloff *rolloff, float distance)
{
    return rolloff->type != ROLLOFF_NONE && distance >= rolloff->max_distance;
}

// Between the way that the emitter faces and the way that its sound leaves for the listener, in
// degrees.
static inline float angle_off_axis(const Emitter *emitter, Vec3 departure)
{
    const Journey *journey = emitter->traits->journey;
    Vec3 forward = journey && journey->steers
                       ? motion_heading(&emitter->motion)
                       : (Vec3){emitter->forward[0], emitter->forward[1], emitter->forward[2]};
    double cosine = vec3_dot(forward, departure);
    return acosf((float)CLAMP(cosine, -1, 1)) * (float)(180 / M_PI);
}

// How far within `radius` it is, from 0 to 1.
static inline float depth_within(float radius, float distance)
{
    return distance < radius ? 1 - distance / radius : 0;
}

static inline Vec3 nearest_of_shape(const Listener *listener, const EmitterTraits *traits,
                                    Vec3 position)
{
    Vec3 from = traits->is_relative ? (Vec3){0} : listener->place;
    return vec3_add(position, shape_nearest(traits->shape, vec3_sub(from, position)));
}

// A shape is heard from its mean direction, as wide as it looks, and all round from inside.
static inline void aim_at_shape(const Engine *engine, const Listener *listener,
                                const Emitter *emitter, float distance, Aim *aim)
{
    const EmitterTraits *traits = emitter->traits;
    float metre = engine->view.scale.metre;
    Vec3 head = traits->is_relative ? (Vec3){0} : listener->head;
    Vec3 position = motion_place(&emitter->motion, engine->view.place_time);
    Vec3 mean = basis_to_local(traits->is_relative ? &engine->config.world.axes : &listener->facing,
                               shape_mean_direction(traits->shape, vec3_sub(head, position)));
    double focus = vec3_length(mean);
    if (focus > 0) {
        aim->direction[0] = (float)(mean.x / focus);
        aim->direction[1] = (float)(mean.y / focus);
        aim->direction[2] = (float)(mean.z / focus);
    }
    float nearness = smoothstep(depth_within(MAX(traits->size, metre), distance));
    aim->spread = 1 - (float)MIN(focus, 1) * (1 - MAX(aim->spread, nearness));
    aim->size =
        MAX(aim->size, aim->spread * MIN((float)traits->shape->radius / metre, BLUR_METRES_MAX));
}

// Speakers that stand in the world know a width only as a size.
static inline void widen(const Engine *engine, float spread, float distance, Aim *aim)
{
    aim->spread += (1 - aim->spread) * spread;
    aim->size = MAX(aim->size, 2 * spread * MAX(distance / engine->view.scale.metre, 1));
}

TEMPLATE Bearing locate(const Output *output, const Listener *listener, const Emitter *emitter,
                        const Shading *shading, Aim *aim)
{
    const Engine *engine = output->engine;
    const EmitterTraits *traits = emitter->traits;
    const World *world = &engine->config.world;
    Vec3 place = motion_place(&emitter->motion, engine->view.place_time);
    if (traits->shape)
        place = nearest_of_shape(listener, traits, place);
    Bearing bearing = {.offset = traits->is_relative ? place : vec3_sub(place, listener->place)};
    Vec3 local = traits->is_relative
                     ? basis_to_local(&world->axes, place)
                     : basis_to_local(&listener->facing, vec3_sub(place, listener->head));
    float from_head = sqrtf((float)vec3_dot(local, local));
    bearing.distance = listener->has_focus ? (float)vec3_length(bearing.offset) : from_head;

    float scale = from_head > 0 ? 1 / from_head : 0;
    aim->direction[0] = (float)local.x * scale;
    aim->direction[1] = (float)local.y * scale;
    aim->direction[2] = from_head > 0 ? (float)local.z * scale : 1;
    aim->nearness = scale * engine->view.scale.metre;
    float least = output->panner->spread_radius * engine->view.scale.metre;
    float depth = depth_within(MAX(traits->size, least), from_head);
    if (listener->has_focus)
        depth = fmaxf(depth, depth_within(traits->size, bearing.distance));
    aim->spread = smoothstep(depth);

    aim->size = 0;
    if (output->panner->rig.dbap) {
        Vec3 absolute = vec3_add(listener->head, basis_to_world(&listener->facing, local));
        aim->place = world_in_metres(world, absolute);
        aim->size = traits->size / engine->view.scale.metre;
    }
    if (traits->shape && !is_out_of_range(&traits->rolloff, bearing.distance))
        aim_at_shape(engine, listener, emitter, bearing.distance, aim);
    bool is_bent = shading && shading->share > 0;
    if (is_bent) {
        shading_turn(output, listener, shading, bearing.offset, aim);
        bearing.detour = shading->shade.extra;
    }
    if (traits->spread > 0)
        widen(engine, traits->spread, bearing.distance, aim);
    bool needs_angle =
        traits->cone.outer_gain < 1 ||
        (engine->view.angle_curves && (traits->curves.count || emitter->performance));
    if (needs_angle && bearing.distance > 0)
        bearing.angle =
            angle_off_axis(emitter, is_bent ? shading_departure(shading, bearing.offset)
                                            : vec3_scale(bearing.offset, -1 / bearing.distance));
    return bearing;
}
