#include "daemon/control/desk/loops.h"

#include "daemon/control/desk/sends.h"
#include "daemon/control/things/properties.h"
#include "daemon/model/routing.h"

struct Proposal {
    const Tree *tree;
    Routing sends;
    const Setting *effects[BUSES_MAX];
    const Setting *sidechains[EFFECTS_MAX];
};

bool loops_concern(Kind kind, KeyId key)
{
    return key == KEY_SIDECHAIN ||
           (kind == KIND_BUS && (key == KEY_EFFECTS || key_stem(key) == KEY_SEND));
}

Proposal *proposal_new(const Tree *tree)
{
    Proposal *proposal = g_new0(Proposal, 1);
    proposal->tree = tree;
    FOR_EACH_THING (Thing, effect, tree, KIND_EFFECT)
        proposal->sidechains[effect->slot] = thing_own(effect, KEY_SIDECHAIN);
    FOR_EACH_THING (Thing, bus, tree, KIND_BUS) {
        Send sends[SENDS_EACH_MAX];
        for (int i = sends_list(bus, sends) - 1; i >= 0; i--)
            routing_set(&proposal->sends, (int)bus->slot, sends[i].bus, true);
        proposal->effects[bus->slot] = thing_own(bus, KEY_EFFECTS);
    }
    return proposal;
}

void proposal_set(Proposal *proposal, const Thing *thing, const Setting *setting)
{
    if (setting->key == KEY_SIDECHAIN) {
        proposal->sidechains[thing->slot] = setting;
    } else if (setting->key == KEY_EFFECTS) {
        proposal->effects[thing->slot] = setting;
    } else if (setting->numbers[0] > 0 || setting->seconds <= 0) {
        const Thing *target = things_find(thing->tree, KIND_BUS, KEYS[setting->key].member);
        routing_set(&proposal->sends, (int)thing->slot, (int)target->slot, setting->numbers[0] > 0);
    }
}

// The effect at that place in a bus's list, if it has a side-chain. `*source` gets that bus.
static Thing *find_listener(const Proposal *proposal, const Thing *bus, int place, Thing **source)
{
    Thing *effect = things_find(bus->tree, KIND_EFFECT, proposal->effects[bus->slot]->words[place]);
    const Setting *name = effect ? proposal->sidechains[effect->slot] : NULL;
    *source = name && name->count ? things_find_named(bus->tree, name) : NULL;
    return *source ? effect : NULL;
}

static int count_effects(const Proposal *proposal, const Thing *bus)
{
    return proposal->effects[bus->slot] ? proposal->effects[bus->slot]->count : 0;
}

static void complete(const Proposal *proposal, Routing *routing)
{
    *routing = proposal->sends;
    FOR_EACH_THING (Thing, bus, proposal->tree, KIND_BUS) {
        const Thing *parent = things_find_named(bus->tree, thing_get(bus, KEY_PARENT));
        if (bus->slot != BUS_MASTER && parent)
            routing_set(routing, (int)bus->slot, (int)parent->slot, true);
        Thing *source;
        for (int i = 0; i < count_effects(proposal, bus); i++)
            if (find_listener(proposal, bus, i, &source))
                routing_set(routing, (int)source->slot, (int)bus->slot, true);
    }
}

static bool closes_loop(const Routing *routing, const Thing *from, const Thing *to)
{
    return from == to || routing_reaches(routing, (int)to->slot, (int)from->slot);
}

bool proposal_check(const Proposal *proposal, GError **error)
{
    Routing routing;
    complete(proposal, &routing);
    FOR_EACH_THING (Thing, bus, proposal->tree, KIND_BUS) {
        if (!routing_reaches(&routing, (int)bus->slot, (int)bus->slot))
            continue;
        Thing *source;
        for (int i = 0; i < count_effects(proposal, bus); i++)
            if (find_listener(proposal, bus, i, &source) && closes_loop(&routing, source, bus))
                return routing_refuse_loop("a side-chain from", source->name, bus->name, error);
        FOR_EACH_THING (Thing, target, proposal->tree, KIND_BUS)
            if (routing_has(&proposal->sends, (int)bus->slot, (int)target->slot) &&
                closes_loop(&routing, bus, target))
                return routing_refuse_loop("a send from", bus->name, target->name, error);
    }
    return true;
}

static void undo(Thing *thing, KeyId key)
{
    if (settings_find(thing->settings, key))
        replies_log(&thing->tree->replies, false,
                    "/%s/%s/%s goes back to the scene's value: it would make a loop",
                    KINDS[thing->kind].name, thing->name, KEYS[key].name);
    thing_forget(thing, key);
    property_apply(thing, key, AT_ONCE);
}

static void undo_on_bus(Proposal *proposal, const Routing *routing, Thing *bus)
{
    g_autoptr(GArray) keys = property_members(bus, true);
    for (guint i = 0; keys && i < keys->len; i++) {
        KeyId key = g_array_index(keys, KeyId, i);
        const Thing *target = things_find(bus->tree, KIND_BUS, KEYS[key].member);
        if (target && closes_loop(routing, bus, target))
            undo(bus, key);
    }
    bool has_loop = false;
    for (int i = 0; i < count_effects(proposal, bus); i++) {
        Thing *source, *effect = find_listener(proposal, bus, i, &source);
        if (effect && closes_loop(routing, source, bus)) {
            proposal->sidechains[effect->slot] = NULL;
            undo(effect, KEY_SIDECHAIN);
            has_loop = true;
        }
    }
    if (has_loop)
        undo(bus, KEY_EFFECTS);
}

// What goes back to the scene's value may make another loop, but each round leaves less to undo.
void loops_undo(Tree *tree)
{
    for (int round = 0; round < BUSES_MAX; round++) {
        g_autofree Proposal *proposal = proposal_new(tree);
        if (proposal_check(proposal, NULL))
            return;
        Routing routing;
        complete(proposal, &routing);
        FOR_EACH_THING (Thing, bus, tree, KIND_BUS)
            undo_on_bus(proposal, &routing, bus);
    }
}

static void dump_undoing(DumpLines *lines, const Thing *thing)
{
    for (guint i = 0; thing->section && thing->settings && i < thing->settings->len; i++) {
        KeyId key = ((const Setting *)thing->settings->pdata[i])->key;
        if (loops_concern(thing->kind, key) && settings_find(thing->section->settings, key)) {
            dump_add(lines, KEYS[key].member ? INTEGER_ATOM(0) : TEXT_ATOM(""));
            dump_line(lines, thing, key);
        }
    }
}

void loops_dump(DumpLines *lines)
{
    FOR_EACH_THING (Thing, effect, lines->tree, KIND_EFFECT)
        dump_undoing(lines, effect);
    FOR_EACH_THING (Thing, bus, lines->tree, KIND_BUS)
        dump_undoing(lines, bus);
}
