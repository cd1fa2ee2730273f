#include "daemon/control/kinds/bus.h"

#include "daemon/control/players/traits.h"
#include "daemon/control/things/properties.h"
#include "daemon/dsp/kernels/block.h"

static float meter_pace(const Thing *bus, KeyId key)
{
    int rate = bus->tree->timeline.rate;
    double frames = thing_number(bus, key) * rate;
    return frames > 0 ? (float)(1 - exp(-segment_frames(rate) / frames)) : 1;
}

static void lend_from_depth(Thing *bus, int depth)
{
    const Thing *parent = traits_parent(bus);
    BusTraits *traits = g_new(BusTraits, 1);
    *traits = (BusTraits){
        .parent = parent ? (int32_t)parent->slot : NO_SLOT,
        .depth = depth,
        .is_muted = thing_number(bus, KEY_MUTE),
        .attack = meter_pace(bus, KEY_ATTACK),
        .release = meter_pace(bus, KEY_RELEASE),
        .curves = traits_curves(bus),
    };
    for (; parent; parent = traits_parent(parent))
        traits->depth++;
    thing_send(bus, (Command){COMMAND_LEND, LOAN_BUS, .loan = traits});
}

static void lend(Thing *bus)
{
    lend_from_depth(bus, 0);
}

// A bus that leaves the scene keeps its values for the voices that fade out on it. It is mixed
// before all others, wherever the edit moves its parent.
static void leave(Thing *bus, Frame frames G_GNUC_UNUSED)
{
    lend_from_depth(bus, KINDS[KIND_BUS].most);
}

static void apply(Thing *bus, KeyId key, Pace pace G_GNUC_UNUSED)
{
    thing_mark(bus);
    if (key == KEY_PARENT) // the depth of each bus below it has changed too
        FOR_EACH_THING (Thing, other, bus->tree, KIND_BUS)
            if (other->section || !other->earlier)
                thing_mark(other);
}

static bool query(Thing *bus, const Answer *answer)
{
    if (answer->key == KEY_METER)
        return batch_ask(answer, ASK_BUS, bus->slot, answer_with_value);
    return answer->key == KEY_PARENT && bus->slot == BUS_MASTER && answer_atoms(answer, NULL, 0);
}

const KindRow BUS_ROW = {
    KIND_BUS,        .glides = {{KEY_GAIN, GLIDE_BUS_GAIN}, {KEY_LOWPASS, GLIDE_BUS_LOWPASS}},
    .remove = leave, .apply = apply,
    .lend = lend,    .query = query,
};
