#include "daemon/scene/desk.h"

#include "daemon/model/routing.h"
#include "daemon/model/rules.h"
#include "protocol/schema/members.h"

// Each holds 10 s, so at 48 kHz that is 8 GB.
enum { DELAY_CHANNELS_MAX = 4096 };

static int bus_number(const Scene *scene, const char *name)
{
    const Section *bus = scene_find(scene, KIND_BUS, name);
    return bus ? bus->index : NO_SLOT;
}

// Names that are unknown have been reported.
static void wire(Routing *routing, const Scene *scene, const char *from, const char *to,
                 const Setting *cause, Faults *faults)
{
    int source = bus_number(scene, from), target = bus_number(scene, to);
    if (source == NO_SLOT || target == NO_SLOT)
        return;
    if (source != target && !routing_reaches(routing, target, source))
        return routing_set(routing, source, target, true);
    GError *error = NULL;
    if (cause->key == KEY_PARENT)
        (void)refuse(&error, "bus \"%s\" would feed itself", from);
    else
        routing_refuse_loop(cause->key == KEY_SIDECHAIN ? "a side-chain from" : "a send from", from,
                            to, &error);
    faults_take(faults, cause->line, KEYS[cause->key].name, &error);
}

static void wire_sends_and_sidechains(Routing *routing, const Scene *scene, const Section *bus,
                                      Faults *faults)
{
    for (guint i = 0; i < bus->settings->len; i++) {
        const Setting *send = bus->settings->pdata[i];
        if (key_stem(send->key) == KEY_SEND && send->numbers[0] > 0)
            wire(routing, scene, bus->name, KEYS[send->key].member, send, faults);
    }
    const Setting *list = section_get(bus, KEY_EFFECTS);
    for (int i = 0; list && i < list->count; i++) {
        const Section *effect = scene_find(scene, KIND_EFFECT, list->words[i]);
        const Setting *sidechain = effect ? section_get(effect, KEY_SIDECHAIN) : NULL;
        if (sidechain && sidechain->count)
            wire(routing, scene, sidechain->words[0], bus->name, sidechain, faults);
    }
}

static void check_buses(const Scene *scene, Faults *faults)
{
    const GPtrArray *buses = scene->sections[KIND_BUS];
    Routing routing = {0};
    for (guint i = 0; i < buses->len; i++) {
        const Section *bus = buses->pdata[i];
        const Setting *parent = section_get(bus, KEY_PARENT);
        GError *error = NULL;
        KeyId send;
        if (!member_declare(KEY_SEND, bus->name, &send, &error))
            faults_take(faults, bus->line, "", &error);
        if (i != BUS_MASTER)
            wire(&routing, scene, bus->name, parent->words[0], parent, faults);
        else if (parent->line)
            faults_error(faults, parent->line, "parent: master is the root, and has none");
    }
    for (guint i = 0; i < buses->len; i++)
        wire_sends_and_sidechains(&routing, scene, buses->pdata[i], faults);
}

static void check_effect(const Section *effect, Faults *faults)
{
    const Setting *setting = section_get(effect, KEY_EFFECT_TYPE);
    if (!setting)
        return;
    EffectType type = (EffectType)setting->numbers[0];
    for (guint i = 0; i < effect->settings->len; i++) {
        GError *error = NULL;
        setting = effect->settings->pdata[i];
        if (!rule_effect_key(type, setting->key, &error))
            faults_take(faults, setting->line, "", &error);
    }
}

static void count_sends(const Section *section, Faults *faults)
{
    for (guint i = 0, count = 0; i < section->settings->len; i++) {
        const Setting *send = section->settings->pdata[i];
        if (key_stem(send->key) == KEY_SEND && send->numbers[0] > 0 && ++count > SENDS_EACH_MAX)
            return faults_error(faults, send->line, "%s: there may be at most %d sends from each",
                                KEYS[send->key].name, SENDS_EACH_MAX);
    }
}

static bool is_delay(const Section *effect)
{
    const Setting *type = effect ? section_get(effect, KEY_EFFECT_TYPE) : NULL;
    return type && type->numbers[0] == EFFECT_DELAY;
}

// Every output runs every bus's effects, so a short scene can ask for more than a machine has.
static void count_delays(const Scene *scene, Faults *faults)
{
    const GPtrArray *buses = scene->sections[KIND_BUS];
    for (guint i = 0, delays = 0; i < buses->len; i++) {
        const Setting *list = section_get(buses->pdata[i], KEY_EFFECTS);
        for (int j = 0; list && j < list->count; j++)
            delays += is_delay(scene_find(scene, KIND_EFFECT, list->words[j]));
        if (list && delays * scene->channels > DELAY_CHANNELS_MAX)
            return faults_error(
                faults, list->line,
                "effects: a delay on a bus may take 2 MB for each of the outputs' %d "
                "channels, so there may be at most %d; share one through a send",
                scene->channels, DELAY_CHANNELS_MAX / scene->channels);
    }
}

void scene_check_desk(const Scene *scene, Faults *faults)
{
    check_buses(scene, faults);
    count_delays(scene, faults);
    for (guint i = 0; i < scene->sections[KIND_EFFECT]->len; i++)
        check_effect(scene->sections[KIND_EFFECT]->pdata[i], faults);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        for (guint i = 0; key_belongs(KEY_SEND, kind) && i < scene->sections[kind]->len; i++)
            count_sends(scene->sections[kind]->pdata[i], faults);
}
