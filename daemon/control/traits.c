// Builds what the engine borrows, from a thing's values. Names become slots here.

#include <string.h>

#include "daemon/control/state.h"
#include "daemon/model/curve.h"

static void lend(Control *control, Thing *thing, LoanType type, uint32_t slot, void *loan)
{
    batch_add(control, thing, (Command){COMMAND_LEND, type, slot, .loan = loan});
}

static CurveList curves_of(const Control *control, const Thing *thing)
{
    CurveList list = {0};
    const Setting *names = thing_given(thing, KEY_CURVES);
    for (int i = 0; names && i < names->count; i++) {
        const Thing *curve = things_find(control, KIND_CURVE, names->words[i]);
        if (curve)
            list.slots[list.count++] = curve->slot;
    }
    return list;
}

static int32_t param_slot(Control *control, const char *name)
{
    const Thing *param = implicit_mention(control, KIND_PARAM, name);
    return param ? (int32_t)param->slot : NO_SLOT;
}

Rolloff traits_rolloff(const Control *control, const Thing *thing)
{
    Rolloff rolloff =
        rule_rolloff(&control->scene->world, thing_given(thing, KEY_ROLLOFF),
                     thing_given(thing, KEY_MIN_DISTANCE), thing_given(thing, KEY_MAX_DISTANCE));
    rolloff.attenuation = (float)thing_number(control, thing, KEY_ATTENUATION, 0);
    rolloff.exponent = (float)thing_number(control, thing, KEY_EXPONENT, 0);
    return rolloff;
}

Thing *traits_bus(const Control *control, const Thing *player)
{
    Thing *named = things_find_named(control, thing_given(player, KEY_BUS));
    bool is_in_world = player->kind == KIND_AMBIENCE || player->kind == KIND_SCATTER ||
                       thing_own(player, KEY_POSITION);
    return named ? named
                 : control->things[KIND_BUS].by_slot->pdata[is_in_world ? BUS_WORLD : BUS_MASTER];
}

static bool is_ambix(const Control *control, const Thing *player)
{
    Switch choice = (Switch)thing_number(control, player, KEY_AMBIX, 0);
    Layout layout = control->scene->layout;
    bool suits_rig =
        player->kind == KIND_EMITTER && (layout == LAYOUT_QUAD || layout == LAYOUT_CUSTOM);
    return choice == SWITCH_YES || (choice == SWITCH_AUTO && !suits_rig);
}

// Speakers of a layout that is not in use are left out, so that one scene can serve several.
static void add_speakers(const Control *control, const Thing *player, EmitterTraits *traits)
{
    const Setting *names = thing_given(player, KEY_SPEAKERS);
    for (int i = 0; names && i < names->count; i++) {
        const Thing *speaker = things_find(control, KIND_SPEAKER, names->words[i]);
        if (speaker && (int)speaker->slot < control->scene->channels) {
            speaker_set_add(&traits->speakers, (int)speaker->slot);
            traits->has_speakers = true;
        }
    }
}

static void add_placing(const Control *control, const Thing *thing, EmitterTraits *traits)
{
    traits->is_placed = true;
    traits->rolloff = traits_rolloff(control, thing);
    // Messages change the two one at a time, and may cross them on the way.
    traits->rolloff.max_distance = MAX(traits->rolloff.max_distance, traits->rolloff.min_distance);
    const double *cone = thing_get(thing, KEY_CONE)->numbers;
    traits->cone = (Cone){(float)cone[0] / 2, (float)cone[1] / 2, (float)cone[2]};
    traits->size = (float)thing_number(control, thing, KEY_SIZE, 0);
    traits->doppler = (float)thing_number(control, thing, KEY_DOPPLER, 0);
    traits->is_relative = thing_number(control, thing, KEY_RELATIVE, 0);
    // One without a name would wait for ever, with no way to stop it.
    traits->restarts_on_return =
        thing->name && thing_number(control, thing, KEY_ON_RETURN, 0) == ON_RETURN_RESTART;
}

void traits_send_player(Control *control, Thing *thing)
{
    Player *player = (Player *)thing;
    bool is_ambience = thing->kind == KIND_AMBIENCE;
    const Thing *layer =
        is_ambience ? thing : things_find_named(control, thing_own(thing, KEY_GATE));
    EmitterTraits *traits = g_new(EmitterTraits, 1);
    *traits = (EmitterTraits){
        .priority = (float)thing_number(control, thing, KEY_VOICE_PRIORITY, 0),
        .is_looping = is_ambience || thing_number(control, thing, KEY_LOOP, 0),
        .is_ambix = is_ambix(control, thing),
        .is_ambience = is_ambience,
        .layer = layer ? (int32_t)layer->slot : NO_SLOT,
        .sound = thing->sound->slot,
        .bus = traits_bus(control, thing)->slot,
        .tag_count = player->tag_count,
        .curves = curves_of(control, thing),
    };
    batch_follow(control, traits_bus(control, thing));
    for (int i = 0; i < player->tag_count; i++)
        traits->tags[i] = player->tags[i].tag->thing.slot;
    player->is_placed = thing_own(thing, KEY_POSITION);
    if (player->is_placed)
        add_placing(control, thing, traits);
    add_speakers(control, thing, traits);
    lend(control, thing, LOAN_EMITTER, player->emitter, traits);
}

void traits_send_layer(Control *control, Thing *thing)
{
    bool is_reverb = thing->kind == KIND_REVERB;
    uint32_t slot = is_reverb ? (uint32_t)layer_of_reverb(thing->slot) : thing->slot;
    if (!thing_is_present(thing))
        return lend(control, thing, LOAN_LAYER, slot, NULL);

    Zone zone = zone_from(&control->scene->world, thing_family(thing, KEY_SPHERE),
                          thing_given(thing, KEY_ZONE_HEIGHT),
                          thing_number(control, thing, KEY_ATTENUATION_DISTANCE, 0));
    size_t corner_bytes = sizeof(double) * 2 * zone.corner_count;
    const Setting *group = thing_given(thing, KEY_GROUP);
    const Setting *param = thing_given(thing, KEY_WEIGHT_PARAM);
    LayerTraits *traits = g_malloc(sizeof(LayerTraits) + corner_bytes);
    *traits = (LayerTraits){
        // No group's name can hold a '/'.
        .group = name_hash(is_reverb ? "/reverb"
                           : group   ? group->words[0]
                                     : ""),
        .priority = (float)thing_number(control, thing, KEY_PRIORITY, 0),
        .param = param ? param_slot(control, param->words[0]) : NO_SLOT,
        .emitter = is_reverb ? NO_SLOT : (int32_t)((Player *)thing)->emitter,
        .reverb = {(float)thing_number(control, thing, KEY_DECAY, 0),
                   (float)thing_number(control, thing, KEY_DAMPING, 0),
                   (float)thing_number(control, thing, KEY_PREDELAY, 0)},
        .zone = zone,
    };
    if (corner_bytes)
        traits->zone.corners = memcpy(traits->corners, zone.corners, corner_bytes);
    lend(control, thing, LOAN_LAYER, slot, traits);
}

static Thing *parent_of(const Control *control, const Thing *bus)
{
    if (bus->slot == BUS_MASTER)
        return NULL;
    Thing *parent = things_find_named(control, thing_get(bus, KEY_PARENT));
    return parent ? parent : control->things[KIND_BUS].by_slot->pdata[BUS_MASTER];
}

static float meter_pace(const Control *control, const Thing *bus, KeyId key)
{
    double frames = thing_number(control, bus, key, 0) * control->rate;
    return frames > 0 ? (float)(1 - exp(-segment_frames(control->rate) / frames)) : 1;
}

void traits_send_bus(Control *control, Thing *bus)
{
    const Thing *parent = parent_of(control, bus);
    BusTraits *traits = g_new(BusTraits, 1);
    *traits = (BusTraits){
        .parent = parent ? (int32_t)parent->slot : NO_SLOT,
        .is_muted = thing_number(control, bus, KEY_MUTE, 0),
        .attack = meter_pace(control, bus, KEY_ATTACK),
        .release = meter_pace(control, bus, KEY_RELEASE),
        .curves = curves_of(control, bus),
    };
    for (; parent; parent = parent_of(control, parent))
        traits->depth++;
    lend(control, bus, LOAN_BUS, bus->slot, traits);
}

static Curve *build_curve(Control *control, const Thing *thing)
{
    g_autofree char *source = NULL;
    CurveInput input = curve_read_input(thing_get(thing, KEY_CURVE_INPUT)->words[0], &source);
    const Thing *bus = input == INPUT_BUS_LEVEL ? things_find(control, KIND_BUS, source) : NULL;
    int32_t slot = input == INPUT_PARAM ? param_slot(control, source)
                   : bus                ? (int32_t)bus->slot
                                        : NO_SLOT;
    if (source && slot == NO_SLOT)
        return NULL;

    const Setting *points = thing_get(thing, KEY_POINTS);
    Curve *curve = g_malloc(sizeof(Curve) + points->count / 3 * sizeof(CurvePoint));
    *curve = (Curve){input, slot, (CurveOutput)thing_number(control, thing, KEY_CURVE_OUTPUT, 0),
                     points->count / 3};
    float low, high;
    curve_output_range(curve->output, &low, &high);
    for (int i = 0; i < curve->count; i++) {
        const double *point = points->numbers + 3 * i;
        curve->points[i] =
            (CurvePoint){(float)point[0], (float)CLAMP(point[1], low, high), (PointShape)point[2]};
    }
    return curve;
}

void traits_send_curve(Control *control, Thing *curve)
{
    lend(control, curve, LOAN_CURVE, curve->slot,
         thing_is_present(curve) ? build_curve(control, curve) : NULL);
}
