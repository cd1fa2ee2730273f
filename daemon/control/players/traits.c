#include "daemon/control/players/traits.h"

#include "daemon/control/desk/sends.h"
#include "daemon/control/players/own_params.h"
#include "daemon/control/things/implicit.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"
#include "daemon/control/things/travel.h"
#include "daemon/model/rules.h"

CurveList traits_curves(const Thing *thing)
{
    CurveList list = {0};
    const Setting *names = thing_given(thing, KEY_CURVES);
    for (int i = 0; names && i < names->count; i++) {
        const Thing *curve = things_find(thing->tree, KIND_CURVE, names->words[i]);
        if (curve)
            list.slots[list.count++] = curve->slot;
    }
    return list;
}

// The corners of ADM's cube count as no farther than 1. A dref of 0 would silence all but a point.
static float reference_distance(const Thing *thing, double dref)
{
    const World *world = &thing->tree->scene->world;
    const Setting *place = thing_family(thing, KEY_POSITION);
    double corner =
        place && place->key == KEY_OBJECT_XYZ ? vec3_length(vec3_from(place->numbers)) : 1;
    return (float)fmax(dref * fmax(corner, 1) * thing_adm_scale(thing),
                       0.1 * world->units_per_metre);
}

Rolloff traits_rolloff(const Thing *thing)
{
    Rolloff rolloff =
        rule_rolloff(&thing->tree->scene->world, thing_given(thing, KEY_ROLLOFF),
                     thing_given(thing, KEY_MIN_DISTANCE), thing_given(thing, KEY_MAX_DISTANCE));
    const Setting *near = thing_family(thing, KEY_MIN_DISTANCE);
    if (near && near->key == KEY_OBJECT_DREF)
        rolloff.min_distance = reference_distance(thing, near->numbers[0]);
    rolloff.attenuation = (float)thing_number(thing, KEY_ATTENUATION);
    rolloff.exponent = (float)thing_number(thing, KEY_EXPONENT);
    return rolloff;
}

Thing *traits_bus(const Thing *player)
{
    Thing *named = things_find_named(player->tree, thing_given(player, KEY_BUS));
    return named ? named : thing_default_bus(player);
}

Thing *traits_parent(const Thing *bus)
{
    return bus->slot == BUS_MASTER ? NULL
                                   : things_find_named(bus->tree, thing_get(bus, KEY_PARENT));
}

// Speakers of a layout that is not in use are left out, so that one scene can serve several.
static int find_speaker(const Scene *scene, const char *name)
{
    const Section *speaker = scene_find(scene, KIND_SPEAKER, name);
    return speaker && speaker->index < scene->channels ? speaker->index : SPEAKER_ABSENT;
}

// A pattern stands for the speakers that it matches, in the scene's order. Returns how many.
static int list_speakers(const Scene *scene, const Setting *names, int16_t speakers[CHANNELS_MAX])
{
    int count = 0;
    for (int i = 0; names && i < names->count && count < CHANNELS_MAX; i++) {
        const char *name = names->words[i];
        if (!scene_matches_pattern(scene, names, i)) {
            speakers[count++] =
                (int16_t)(setting_has_gap(names, i) ? SPEAKER_DROPPED : find_speaker(scene, name));
            continue;
        }
        for (const Section *speaker = NULL;
             count < CHANNELS_MAX && (speaker = scene_match(scene, KIND_SPEAKER, name, speaker));)
            if (speaker->index < scene->channels && !speaker_is_subwoofer(speaker))
                speakers[count++] = (int16_t)speaker->index;
    }
    return count;
}

static Zone zone_of(const Thing *thing)
{
    return zone_from(&thing->tree->scene->world, thing_family(thing, KEY_SPHERE),
                     thing_given(thing, KEY_ZONE_HEIGHT),
                     thing_number(thing, KEY_ATTENUATION_DISTANCE));
}

static Shape *build_shape(const Thing *emitter)
{
    const Setting *shape = thing_family(emitter, KEY_SPHERE);
    if (!shape || shape->key == KEY_ALONG) {
        Thing *path = things_find_named(emitter->tree, shape);
        return path ? shape_of_line(path_course(path)) : NULL;
    }
    Zone zone = zone_of(emitter);
    return shape_of_zone(&zone);
}

static void add_placing(const Player *player, EmitterTraits *traits)
{
    const Thing *thing = &player->thing;
    traits->journey = thing->travel.journey ? journey_copy(thing->travel.journey) : NULL;
    traits->shape = player->shape ? shape_ref(player->shape) : NULL;
    traits->spread = (float)thing_number(thing, KEY_SPREAD);
    traits->is_placed = true;
    traits->rolloff = traits_rolloff(thing);
    // Messages change the two one at a time, and may cross them on the way.
    traits->rolloff.max_distance = MAX(traits->rolloff.max_distance, traits->rolloff.min_distance);
    const double *cone = thing_get(thing, KEY_CONE)->numbers;
    traits->cone = (Cone){(float)cone[0] / 2, (float)cone[1] / 2, (float)cone[2]};
    traits->size = (float)thing_number(thing, KEY_SIZE);
    traits->doppler = (float)thing_number(thing, KEY_DOPPLER);
    traits->is_relative = thing_number(thing, KEY_RELATIVE);
    // One without a name would wait for ever, with no way to stop it.
    traits->restarts_on_return =
        thing->name && thing_number(thing, KEY_ON_RETURN) == ON_RETURN_RESTART;
}

void traits_lend_player(Player *player)
{
    Thing *thing = &player->thing;
    bool is_ambience = thing->kind == KIND_AMBIENCE;
    const Setting *gate = player->scatter ? thing_own(player->scatter, KEY_GATE) : NULL;
    const Thing *layer = is_ambience ? thing : things_find_named(thing->tree, gate);
    Send sends[SENDS_EACH_MAX];
    int send_count = sends_list(thing, sends);
    Audience audience = audience_of(thing);
    OwnParam params[PARAMS_EACH_MAX];
    int param_count = own_params_list(thing, params);
    const Setting *listed = audience_speakers(thing);
    int16_t speakers[CHANNELS_MAX];
    int speaker_count = list_speakers(thing->tree->scene, listed, speakers);
    size_t size =
        sizeof(EmitterTraits) + send_count * sizeof(Send) + param_count * sizeof(OwnParam);
    EmitterTraits *traits = g_malloc(size + speaker_count * sizeof(int16_t));
    *traits = (EmitterTraits){
        .priority = (float)thing_number(thing, KEY_VOICE_PRIORITY),
        .is_looping = is_ambience || thing_number(thing, KEY_LOOP),
        .is_ambience = is_ambience,
        .is_muted = thing_number(thing, KEY_MUTE),
        .lead_output = audience.lead,
        .outputs = audience.outputs,
        .restricted = audience.restricted,
        .speakers = audience.speakers,
        .layer = layer ? (int32_t)layer->slot : NO_SLOT,
        .sound = thing->sound->slot,
        .bus = traits_bus(thing)->slot,
        .send_count = send_count,
        .curves = traits_curves(thing),
    };
    for (int i = 0; i < player->group_count; i++)
        if (player->groups[i].group->kind == KIND_TAG)
            traits->tags[traits->tag_count++] = player->groups[i].group->slot;
    player->is_placed = thing_is_placed(thing);
    shape_unref(player->shape);
    player->shape = player->is_placed ? build_shape(thing) : NULL;
    if (player->is_placed)
        add_placing(player, traits);
    traits->channels = (ChannelWishes){
        memcpy((char *)traits + size, speakers, speaker_count * sizeof(int16_t)), speaker_count,
        listed && listed->key == KEY_CHANNELS, (uint8_t)thing_number(thing, KEY_AMBIX)};
    memcpy(traits->sends, sends, send_count * sizeof(Send));
    traits->params = (OwnParams){
        memcpy(traits->sends + send_count, params, param_count * sizeof(OwnParam)), param_count};
    thing_send(thing, (Command){COMMAND_LEND, LOAN_EMITTER, .loan = traits});
}

void traits_lend_layer(Thing *thing, uint32_t layer, int32_t emitter)
{
    Zone zone = zone_of(thing);
    size_t corner_bytes = sizeof(double) * 2 * zone.corner_count;
    const Setting *group = thing_given(thing, KEY_GROUP);
    const Setting *param = thing_given(thing, KEY_WEIGHT_PARAM);
    LayerTraits *traits = g_malloc(sizeof(LayerTraits) + corner_bytes);
    *traits = (LayerTraits){
        // The reverbs are a group that no ambience can join, since no name holds a '/'.
        .group = name_hash(emitter == NO_SLOT ? "/reverb"
                           : group            ? group->words[0]
                                              : ""),
        .priority = (float)thing_number(thing, KEY_PRIORITY),
        .param = param ? implicit_param_slot(thing->tree, param->words[0]) : NO_SLOT,
        .emitter = emitter,
        .reverb.bus = traits_bus(thing)->slot,
        .reverb.settings = {(float)thing_number(thing, KEY_DECAY),
                            (float)thing_number(thing, KEY_DAMPING),
                            (float)thing_number(thing, KEY_PREDELAY)},
        .zone = zone,
    };
    Audience audience = audience_of(thing);
    traits->reverb.restricted = audience.restricted;
    traits->reverb.speakers = audience.speakers;
    if (corner_bytes)
        traits->zone.corners = memcpy(traits->corners, zone.corners, corner_bytes);
    batch_add(thing->tree, (Command){COMMAND_LEND, LOAN_LAYER, layer, .loan = traits});
}
