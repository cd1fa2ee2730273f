#include "daemon/engine/output/listener.h"

#include "daemon/engine/state.h"

Listener listener_new(const World *world)
{
    return (Listener){.forward = motion_resting(world->axes.forward),
                      .up = motion_resting(world->axes.up),
                      .facing = world->axes};
}

void listener_move(const Engine *engine, Listener *listener, Placement placement, Vec3 point)
{
    if (placement == PLACE_LISTENER) {
        motion_report(&listener->position, point, engine->moment, &engine->view.scale);
    } else if (placement == PLACE_LISTENER_AT_ONCE) {
        motion_teleport(&listener->position, point, engine->moment);
    } else if (placement == PLACE_LISTENER_FOCUS && listener->has_focus) {
        motion_report(&listener->focus, point, engine->moment, &engine->view.scale);
    } else if (placement >= PLACE_LISTENER_FOCUS) {
        listener->has_focus = placement == PLACE_LISTENER_FOCUS;
        listener->focus = motion_resting(point);
    } else {
        // A direction turns as smoothly as a point on the unit sphere moves.
        MotionScale scale = {engine->view.scale.rate, 1, INFINITY};
        motion_report(placement == PLACE_LISTENER_UP ? &listener->up : &listener->forward,
                      vec3_unit(point), engine->moment, &scale);
    }
}

void listener_set_journey(Engine *engine, Listener *listener, const Journey *journey)
{
    engine_return_loan(engine, LOAN_JOURNEY, listener->journey);
    listener->journey = journey;
}

void listener_look(const Engine *engine, Listener *listener)
{
    const World *world = &engine->config.world;
    Frame time = engine->view.place_time;
    const Journey *journey = listener->journey;
    if (journey)
        motion_follow(&listener->position, journey, engine->view.time, engine->moment);
    Vec3 forward = journey && journey->steers ? motion_heading(&listener->position)
                                              : motion_place(&listener->forward, time);
    const Motion *centre = listener->has_focus ? &listener->focus : &listener->position;
    Vec3 place = motion_place(centre, time), head = motion_place(&listener->position, time);
    Basis facing = world_face(world, forward, motion_place(&listener->up, time), &listener->facing);
    if (vec3_differ(place, listener->place) || vec3_differ(head, listener->head) ||
        vec3_differ(facing.forward, listener->facing.forward) ||
        vec3_differ(facing.up, listener->facing.up))
        listener->moved_at = engine->moment;
    listener->place = place;
    listener->head = head;
    listener->velocity = motion_velocity(centre, engine->moment, &engine->view.scale);
    listener->facing = facing;
    listener->bearing =
        (Basis){basis_to_local(&world->axes, facing.right), basis_to_local(&world->axes, facing.up),
                basis_to_local(&world->axes, facing.forward)};
}
