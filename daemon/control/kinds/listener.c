#include "daemon/control/kinds/listener.h"

#include "daemon/control/players/responses.h"
#include "daemon/control/players/walls.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"
#include "daemon/control/things/travel.h"

typedef struct {
    Thing thing;
    double target_distance; // to the point that it was last turned to
    bool is_steered;
} Listener;

static void send_point(Thing *listener, Placement placement, KeyId key)
{
    thing_send(listener,
               (Command){COMMAND_PLACE, placement, .point = listener_point(listener, key)});
}

// A target turns it once, so what is remembered is the way that it then faces.
static void face_target(Thing *listener, const Setting *target)
{
    Vec3 way = vec3_sub(vec3_from(target->numbers), thing_point(listener, KEY_POSITION));
    ((Listener *)listener)->target_distance = vec3_length(way);
    if (vec3_length(way) == 0)
        return;
    way = vec3_unit(way);
    thing_store_numbers(listener, KEY_FORWARD, (double[]){way.x, way.y, way.z}, 3);
    send_point(listener, PLACE_LISTENER_FORWARD, KEY_FORWARD);
}

static void send_facing(Thing *listener)
{
    const Setting *facing = thing_family(listener, KEY_FORWARD);
    send_point(listener, PLACE_LISTENER_UP, KEY_UP);
    if (facing && facing->key == KEY_TARGET)
        return face_target(listener, facing);
    ((Listener *)listener)->target_distance = 1;
    send_point(listener, PLACE_LISTENER_FORWARD, KEY_FORWARD);
}

static void send_focus(Thing *listener)
{
    bool has_focus = thing_get(listener, KEY_FOCUS)->count > 1;
    thing_send(listener,
               (Command){COMMAND_PLACE, has_focus ? PLACE_LISTENER_FOCUS : PLACE_LISTENER_NO_FOCUS,
                         .point = listener_place(listener)});
}

static void send_journey(Thing *listener)
{
    const Journey *journey = listener->travel.journey;
    thing_send(listener, (Command){COMMAND_LEND, LOAN_JOURNEY,
                                   .loan = journey ? journey_copy(journey) : NULL});
    bool was_steered = ((Listener *)listener)->is_steered;
    ((Listener *)listener)->is_steered = journey && journey->steers;
    if (was_steered && !((Listener *)listener)->is_steered)
        send_facing(listener);
}

static void apply(Thing *listener, KeyId key, Pace pace G_GNUC_UNUSED)
{
    bool is_all = key == ALL_KEYS, is_move = key_family(key) == KEY_POSITION || key == KEY_TELEPORT;
    if (is_all || is_move)
        (is_all ? travel_send : travel_restart)(listener);
    if (key == KEY_STEER)
        travel_update(listener);
    if (is_all || key == KEY_SPEED)
        send_journey(listener);
    if (is_all || is_move)
        send_point(listener, key == KEY_POSITION ? PLACE_LISTENER : PLACE_LISTENER_AT_ONCE,
                   KEY_POSITION);
    if (is_all || key == KEY_FOCUS)
        send_focus(listener);
    if (is_all || is_move || key == KEY_FOCUS) {
        walls_follow_listener(listener);
        responses_follow_listener(listener->tree);
    }
    if (key == KEY_UP)
        send_point(listener, PLACE_LISTENER_UP, KEY_UP);
    else if (is_all || key_family(key) == KEY_FORWARD)
        send_facing(listener);
}

// A rotation or a quaternion is both directions at once. This parts them, so that one can change.
static void part_directions(Thing *listener)
{
    const Setting *facing = thing_family(listener, KEY_FORWARD);
    if (!facing || (facing->key != KEY_ROTATION && facing->key != KEY_QUATERNION))
        return;
    double forward[3], up[3];
    vec3_store(forward, listener_point(listener, KEY_FORWARD));
    vec3_store(up, listener_point(listener, KEY_UP));
    thing_store_numbers(listener, KEY_FORWARD, forward, 3);
    thing_store_numbers(listener, KEY_UP, up, 3);
}

static bool act(Thing *listener, const Request *request)
{
    KeyId key = request->key;
    if (key == KEY_FORWARD || key == KEY_UP || key == KEY_TARGET)
        part_directions(listener);
    if (key == KEY_ROTATION || key == KEY_QUATERNION)
        thing_forget(listener, KEY_UP);
    if (key == KEY_TARGET)
        face_target(listener, request->setting);
    if (key != KEY_POSE)
        return key == KEY_TARGET;
    const KeyId parts[] = {KEY_POSITION, KEY_FORWARD, KEY_UP};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        thing_store_numbers(listener, parts[i], request->setting->numbers + 3 * i, 3);
    apply(listener, KEY_POSITION, AT_ONCE);
    apply(listener, KEY_FORWARD, AT_ONCE);
    return true;
}

static bool query(Thing *listener, const Answer *answer)
{
    const World *world = &listener->tree->scene->world;
    Vec3 place = listener_point(listener, KEY_POSITION), up = listener_point(listener, KEY_UP);
    Vec3 forward = listener_point(listener, KEY_FORWARD);
    Vec3 target = vec3_add(place, vec3_scale(forward, ((Listener *)listener)->target_distance));
    Basis facing = listener_facing(listener, &world->axes);
    double turn[4];
    switch (answer->key) {
    case KEY_POSE:
        return ANSWER(answer, POINT_ATOMS(place), POINT_ATOMS(forward), POINT_ATOMS(up));
    case KEY_TARGET:
        return ANSWER(answer, POINT_ATOMS(target));
    case KEY_POSITION:
    case KEY_FORWARD:
    case KEY_UP:
        return ANSWER(answer, POINT_ATOMS(listener_point(listener, answer->key)));
    case KEY_ROTATION:
        return ANSWER(answer, POINT_ATOMS(basis_angles(&world->axes, &facing)));
    case KEY_QUATERNION:
        world_quaternion_of(world, &facing, turn);
        return ANSWER(answer, POINT_ATOMS(vec3_from(turn)), FLOAT_ATOM(turn[3]));
    default:
        return false;
    }
}

const KindRow LISTENER_ROW = {
    KIND_LISTENER, sizeof(Listener), {{KEY_SPEED, .send = travel_follow_speed}},
    .act = act,    .apply = apply,   .query = query};

static void apply_to_world(Thing *world, KeyId key, Pace pace)
{
    thing_send(world, (Command){COMMAND_SPEED_OF_SOUND,
                                .number = thing_number(world, KEY_SPEED_OF_SOUND)});
    const GPtrArray *players = world->tree->registries[KIND_EMITTER].by_slot;
    for (guint i = 0; (key == KEY_OCCLUSION_DB || key == KEY_OCCLUSION_LOWPASS) && i < players->len;
         i++)
        if (players->pdata[i] && walls_set_by_hand(players->pdata[i]) > 0)
            property_apply(players->pdata[i], KEY_OCCLUSION, pace);
}

const KindRow WORLD_ROW = {KIND_WORLD, .apply = apply_to_world};
