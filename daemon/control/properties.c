#include "daemon/control/state.h"
#include "daemon/dsp/effects/lowpass.h"

#define OF(kind) KIND_BIT(KIND_##kind)
#define PLAYERS (OF(EMITTER) | OF(AMBIENCE))

// The keys that glide, and what each moves in the engine.
static const struct {
    KeyId key;
    unsigned kinds;
    GlideTarget target;
} GLIDES[] = {
    {KEY_GAIN, PLAYERS, GLIDE_GAIN},
    {KEY_PITCH, PLAYERS, GLIDE_PITCH},
    {KEY_LOWPASS, PLAYERS, GLIDE_LOWPASS},
    {KEY_REVERB, PLAYERS, GLIDE_REVERB},
    {KEY_OCCLUSION, PLAYERS, GLIDE_OCCLUSION_DB},
    {KEY_GAIN, OF(TAG), GLIDE_TAG},
    {KEY_VALUE, OF(PARAM), GLIDE_PARAM},
    {KEY_GAIN, OF(BUS), GLIDE_BUS_GAIN},
    {KEY_LOWPASS, OF(BUS), GLIDE_BUS_LOWPASS},
    {KEY_WEIGHT, OF(AMBIENCE) | OF(REVERB), GLIDE_LAYER_WEIGHT},
    {KEY_MAX_WEIGHT, OF(AMBIENCE) | OF(REVERB), GLIDE_LAYER_MAX_WEIGHT},
    {KEY_GAIN, OF(REVERB), GLIDE_LAYER_GAIN},
    {KEY_GAIN, OF(SPEAKER), GLIDE_SPEAKER_GAIN},
};

static int find_glide(const Thing *thing, KeyId key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(GLIDES); i++)
        if (GLIDES[i].key == key && GLIDES[i].kinds & KIND_BIT(thing->kind))
            return (int)i;
    return -1;
}

bool property_glides(const Thing *thing, KeyId key)
{
    return find_glide(thing, key) >= 0;
}

float cutoff_octaves(double hz)
{
    return (float)log2(hz / LOWPASS_OPEN_HZ);
}

static double final_value(const Control *control, const Thing *thing, KeyId key)
{
    if (key == KEY_VALUE)
        return param_value(control, thing);
    double value = thing_number(control, thing, key, 0);
    return key == KEY_OCCLUSION ? MAX(value, 0) : value;
}

static float in_engine_units(KeyId key, double value)
{
    return key == KEY_LOWPASS ? cutoff_octaves(value) : (float)value;
}

double property_from_engine(KeyId key, float value)
{
    return key == KEY_LOWPASS ? LOWPASS_OPEN_HZ * exp2((double)value) : value;
}

double property_value(const Control *control, const Thing *thing, KeyId key)
{
    const Glide *glide = thing_glide(thing, key);
    if (!glide || control->draft.frame >= glide->end)
        return final_value(control, thing, key);
    return property_from_engine(key, glide_at(glide, control->draft.frame));
}

void property_pin(Control *control, Thing *thing, KeyId key)
{
    if (property_glides(thing, key) && !thing_glide(thing, key))
        thing_add_glide(thing, key, in_engine_units(key, final_value(control, thing, key)));
}

static void add_glide(Control *control, Thing *thing, GlideTarget target, Move move)
{
    uint32_t slot = target < EMITTER_GLIDES      ? ((Player *)thing)->emitter
                    : thing->kind == KIND_REVERB ? (uint32_t)layer_of_reverb(thing->slot)
                                                 : thing->slot;
    batch_add(control, thing, (Command){COMMAND_GLIDE, target, slot, .move = move});
}

void property_move(Control *control, Thing *thing, KeyId key, Move move)
{
    if (key == KEY_OCCLUSION) {
        Move db = move, cutoff = move;
        db.to *= (float)scene_number(control->scene, KEY_OCCLUSION_DB);
        cutoff.to *= cutoff_octaves(scene_number(control->scene, KEY_OCCLUSION_LOWPASS));
        add_glide(control, thing, GLIDE_OCCLUSION_DB, db);
        add_glide(control, thing, GLIDE_OCCLUSION_LOWPASS, cutoff);
    } else {
        add_glide(control, thing, GLIDES[find_glide(thing, key)].target, move);
    }
    Glide *glide = thing_glide(thing, key);
    if (glide)
        glide_start(glide, control->draft.frame, move);
    batch_extend_horizon(control, control->draft.frame + move.frames - move.elapsed);
}

void property_move_from(Control *control, Thing *thing, KeyId key, double from, Move move)
{
    property_pin(control, thing, key);
    property_move(control, thing, key, move_at_once(in_engine_units(key, from)));
    move.to = in_engine_units(key, final_value(control, thing, key));
    property_move(control, thing, key, move);
}

static void send_glide(Control *control, Thing *thing, KeyId key, Pace pace)
{
    bool is_gain = KEYS[key].timing == TIMING_SECONDS_SHAPE;
    property_move(control, thing, key,
                  (Move){in_engine_units(key, final_value(control, thing, key)),
                         control_frames(control, pace.seconds), is_gain ? pace.shape : FADE_LINEAR,
                         0});
    if (key == KEY_OCCLUSION)
        tracing_start_over(control, (Player *)thing);
}

static void add_placement(Control *control, Thing *thing, Placement placement, KeyId key)
{
    batch_add(control, thing,
              (Command){COMMAND_PLACE, placement, .point = thing_point(control, thing, key)});
}

static void face_target(Control *control, Thing *listener, Vec3 target)
{
    Vec3 way = vec3_sub(target, thing_point(control, listener, KEY_POSITION));
    control->target_distance = vec3_length(way);
    if (control->target_distance == 0)
        return;
    double forward[3];
    vec3_store(forward, vec3_unit(way));
    thing_store_numbers(listener, KEY_FORWARD, forward, 3);
    add_placement(control, listener, PLACE_LISTENER_FORWARD, KEY_FORWARD);
}

static void send_listener(Control *control, Thing *listener, KeyId key)
{
    const Setting *facing = thing_family(listener, KEY_FORWARD);
    if (key == KEY_POSITION || key == KEY_TELEPORT) {
        add_placement(control, listener,
                      key == KEY_POSITION ? PLACE_LISTENER : PLACE_LISTENER_AT_ONCE, KEY_POSITION);
        tracing_follow_listener(control);
    } else if (key == KEY_UP) {
        add_placement(control, listener, PLACE_LISTENER_UP, KEY_UP);
    } else if (facing && facing->key == KEY_TARGET) {
        face_target(control, listener, vec3_from(facing->numbers));
    } else {
        control->target_distance = 1;
        add_placement(control, listener, PLACE_LISTENER_FORWARD, KEY_FORWARD);
    }
}

static void add_number(Control *control, Thing *thing, CommandType type, KeyId key)
{
    batch_add(control, thing,
              (Command){type, .slot = thing->slot, .number = thing_number(control, thing, key, 0)});
}

// What is sent for any key that does not glide.
static void send_rest(Control *control, Thing *thing, KeyId key, Pace pace)
{
    switch (thing->kind) {
    case KIND_LISTENER:
        return send_listener(control, thing, key);
    case KIND_SOUND:
        return players_inherit(control, (Sound *)thing, key, pace);
    case KIND_EMITTER:
    case KIND_AMBIENCE:
        return player_send(control, (Player *)thing, key);
    case KIND_SCATTER:
        return scatter_follow_settings(control, (Scatter *)thing, key);
    case KIND_TAG:
        return tag_send_pause(control, (Tag *)thing);
    case KIND_BUS:
        return traits_send_bus(control, thing);
    case KIND_PARAM:
        return param_follow_settings(control, thing, key, pace);
    case KIND_CURVE:
        return traits_send_curve(control, thing);
    case KIND_CLOCK:
        return clock_follow_settings(control);
    case KIND_REVERB:
        return traits_send_layer(control, thing);
    case KIND_GEOMETRY:
    case KIND_TRACER:
    case KIND_DETECTOR:
        return tracing_follow_settings(control, thing);
    case KIND_WORLD:
        return add_number(control, thing, COMMAND_SPEED_OF_SOUND, KEY_SPEED_OF_SOUND);
    case KIND_SPEAKER:
        return add_number(control, thing, COMMAND_SPEAKER_DELAY, KEY_DELAY);
    default:
        return;
    }
}

void property_send(Control *control, Thing *thing, KeyId key, Pace pace)
{
    // One that has ended is sent all of its values when it starts again.
    if (kind_is_player(thing->kind) && !((Player *)thing)->is_live)
        return;
    if (property_glides(thing, key))
        send_glide(control, thing, key, pace);
    else
        send_rest(control, thing, key, pace);
}

void properties_send_all(Control *control, Thing *thing)
{
    for (size_t i = 0; i < G_N_ELEMENTS(GLIDES); i++)
        if (GLIDES[i].kinds & KIND_BIT(thing->kind))
            send_glide(control, thing, GLIDES[i].key, AT_ONCE);
    if (thing->kind == KIND_LISTENER) {
        send_listener(control, thing, KEY_TELEPORT);
        send_listener(control, thing, KEY_UP);
    }
    send_rest(control, thing, KEY_COUNT, AT_ONCE);
}

static void set_pose(Control *control, Thing *listener, const Setting *pose)
{
    const KeyId parts[] = {KEY_POSITION, KEY_FORWARD, KEY_UP};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        thing_store_numbers(listener, parts[i], pose->numbers + 3 * i, 3);
        send_listener(control, listener, parts[i]);
    }
}

void property_set(Control *control, Thing *thing, const Setting *setting)
{
    KeyId key = setting->key;
    Pace pace = {MAX(setting->seconds, 0), setting->shape};
    batch_touch(control, thing);
    if (key == KEY_POSE)
        return set_pose(control, thing, setting);
    if (key == KEY_TARGET)
        return face_target(control, thing, vec3_from(setting->numbers));
    if (key == KEY_VALUE)
        return param_set(control, thing, setting->numbers[0], setting->seconds);
    if (key == KEY_SOUND && kind_is_player(thing->kind))
        return player_change_sound(control, (Player *)thing, setting);

    if (pace.seconds > 0)
        property_pin(control, thing, key);
    if (thing->kind == KIND_SOUND && pace.seconds > 0)
        players_pin(control, (Sound *)thing, key);
    if (key == KEY_TELEPORT)
        thing_store_numbers(thing, KEY_POSITION, setting->numbers, 3);
    else
        thing_store(thing, setting);
    property_send(control, thing, key, pace);
}
