#include "daemon/control/kinds/listener.h"

#include "daemon/control/players/walls.h"
#include "daemon/control/things/properties.h"

typedef struct {
    Thing thing;
    double target_distance; // to the point that it was last turned to
} Listener;

static void send_point(Thing *listener, Placement placement, KeyId key)
{
    thing_send(listener, (Command){COMMAND_PLACE, placement, .point = thing_point(listener, key)});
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

static void apply(Thing *listener, KeyId key, Pace pace)
{
    const Setting *facing = thing_family(listener, KEY_FORWARD);
    if (key == ALL_KEYS) {
        apply(listener, KEY_TELEPORT, pace);
        apply(listener, KEY_UP, pace);
    }
    if (key == KEY_POSITION || key == KEY_TELEPORT) {
        send_point(listener, key == KEY_POSITION ? PLACE_LISTENER : PLACE_LISTENER_AT_ONCE,
                   KEY_POSITION);
        walls_follow_listener(listener->tree);
    } else if (key == KEY_UP) {
        send_point(listener, PLACE_LISTENER_UP, KEY_UP);
    } else if (facing && facing->key == KEY_TARGET) {
        face_target(listener, facing);
    } else {
        ((Listener *)listener)->target_distance = 1;
        send_point(listener, PLACE_LISTENER_FORWARD, KEY_FORWARD);
    }
}

static bool act(Thing *listener, const Request *request)
{
    const KeyId parts[] = {KEY_POSITION, KEY_FORWARD, KEY_UP};
    for (size_t i = 0; request->key == KEY_POSE && i < G_N_ELEMENTS(parts); i++) {
        thing_store_numbers(listener, parts[i], request->setting->numbers + 3 * i, 3);
        apply(listener, parts[i], AT_ONCE);
    }
    if (request->key == KEY_TARGET)
        face_target(listener, request->setting);
    return request->key == KEY_POSE || request->key == KEY_TARGET;
}

static bool query(Thing *listener, const Answer *answer)
{
    Vec3 place = thing_point(listener, KEY_POSITION), forward = thing_point(listener, KEY_FORWARD);
    Vec3 up = thing_point(listener, KEY_UP);
    if (answer->key == KEY_POSE)
        return ANSWER(answer, POINT_ATOMS(place), POINT_ATOMS(forward), POINT_ATOMS(up));
    Vec3 point = answer->key == KEY_TARGET
                     ? vec3_add(place, vec3_scale(forward, ((Listener *)listener)->target_distance))
                     : thing_point(listener, answer->key);
    return ANSWER(answer, POINT_ATOMS(point));
}

const KindRow LISTENER_ROW = {KIND_LISTENER, sizeof(Listener), .act = act, .apply = apply,
                              .query = query};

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
