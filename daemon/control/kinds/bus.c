#include "daemon/control/kinds/bus.h"

#include "daemon/control/desk/sends.h"
#include "daemon/control/desk/strips.h"
#include "daemon/control/players/traits.h"
#include "daemon/control/things/properties.h"
#include "daemon/dsp/kernels/block.h"

static float meter_pace(const Thing *bus, KeyId key)
{
    int rate = bus->tree->timeline.rate;
    double frames = thing_number(bus, key) * rate;
    return frames > 0 ? (float)(1 - exp(-segment_frames(rate) / frames)) : 1;
}

// A bus that has left the scene keeps its other values, for the voices that fade out on it.
static void lend_traits(Thing *bus, bool is_leaving)
{
    Thing *parent = traits_parent(bus);
    Send sends[SENDS_EACH_MAX];
    int count = is_leaving ? 0 : sends_list(bus, sends);
    BusTraits *traits = g_malloc(sizeof(BusTraits) + count * sizeof(Send));
    *traits = (BusTraits){
        .parent = parent ? (int32_t)parent->slot : NO_SLOT,
        .is_muted = thing_number(bus, KEY_MUTE),
        .is_paused = thing_number(bus, KEY_PAUSE),
        .attack = meter_pace(bus, KEY_ATTACK),
        .release = meter_pace(bus, KEY_RELEASE),
        .curves = traits_curves(bus),
        .send_count = count,
    };
    memcpy(traits->sends, sends, count * sizeof(Send));
    thing_send(bus, (Command){COMMAND_LEND, LOAN_BUS, .loan = traits});
    strip_lend_chains((Strip *)bus, is_leaving ? NULL : thing_own(bus, KEY_EFFECTS));
    if (parent && !is_leaving)
        strip_lend_lines((Strip *)parent);
    for (int i = 0; i < count; i++)
        strip_lend_lines(things_from(bus->tree, KIND_BUS, sends[i].bus));
}

static void lend(Thing *bus)
{
    lend_traits(bus, false);
}

static void leave(Thing *bus, Frame frames G_GNUC_UNUSED)
{
    lend_traits(bus, true);
}

static bool is_under_pause(const Thing *bus)
{
    for (; bus; bus = traits_parent(bus))
        if (thing_number(bus, KEY_PAUSE))
            return true;
    return false;
}

static void apply(Thing *bus, KeyId key, Pace pace)
{
    Tree *tree = bus->tree;
    thing_mark(bus);
    bool may_pause = key == KEY_PAUSE || key == KEY_PARENT || key == ALL_KEYS;
    if (!may_pause || is_under_pause(bus) == bus->is_held)
        return;
    FOR_EACH_THING (Thing, each, tree, KIND_BUS)
        properties_hold(each, is_under_pause(each));
    for (guint slot = 0; slot < tree->registries[KIND_EMITTER].by_slot->len; slot++)
        if (things_player_at(tree, slot))
            property_apply(things_player_at(tree, slot), KEY_PAUSE, pace);
}

static bool query(Thing *bus, const Answer *answer)
{
    if (answer->key == KEY_METER)
        return batch_ask(answer, ASK_BUS, bus->slot, answer_with_value);
    return answer->key == KEY_PARENT && bus->slot == BUS_MASTER && answer_atoms(answer, NULL, 0);
}

const KindRow BUS_ROW = {
    KIND_BUS,
    sizeof(Strip),
    {{KEY_GAIN, GLIDE_BUS_GAIN},
     {KEY_PITCH, GLIDE_BUS_PITCH},
     {KEY_LOWPASS, GLIDE_BUS_LOWPASS},
     {KEY_HIGHPASS, GLIDE_BUS_HIGHPASS},
     {KEY_SEND, .send = property_send_in_traits}},
    .remove = leave,
    .review = thing_mark, // an edit may have changed what its effects are made from
    .apply = apply,
    .lend = lend,
    .query = query,
};
