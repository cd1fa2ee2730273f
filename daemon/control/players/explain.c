#include "daemon/control/players/explain.h"

#include "daemon/control/players/measures.h"
#include "daemon/control/players/traits.h"
#include "daemon/control/players/walls.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"

typedef struct {
    GArray *atoms;
    GStringChunk *names;
    const char *weakest;
    float least;
} Explanation;

static void add(Explanation *explanation, const char *kind, const char *name, float gain)
{
    g_autofree char *label = g_strconcat(kind, name ? " " : NULL, name, NULL);
    const char *kept = g_string_chunk_insert(explanation->names, label);
    const Atom pair[] = {TEXT_ATOM(kept), FLOAT_ATOM(gain_to_db(gain))};
    g_array_append_vals(explanation->atoms, pair, 2);
    if (gain < explanation->least) {
        explanation->least = gain;
        explanation->weakest = kept;
    }
}

// The engine knows only the product, so what the buses' own gains leave over is their curves'.
static void add_buses(Explanation *explanation, const Thing *player, float total)
{
    float product = 1;
    bool has_curves = false;
    for (const Thing *bus = traits_bus(player); bus; bus = traits_parent(bus)) {
        float gain = thing_number(bus, KEY_MUTE) ? 0 : (float)property_value(bus, KEY_GAIN);
        add(explanation, "bus", bus->name, gain);
        product *= gain;
        has_curves |= thing_given(bus, KEY_CURVES) != NULL;
    }
    if (has_curves && product > 0)
        add(explanation, "bus curves", NULL, total / product);
}

// These are the two parts of the factor `occlusion`, so neither alone can be what silences it.
static void add_walls(const Explanation *explanation, const Shelter *shelter)
{
    Explanation parts = *explanation;
    if (!shelter || !shelter->is_hidden)
        return;
    add(&parts, "through walls", NULL, shelter->through);
    add(&parts, "way round", NULL, shelter->round);
}

static void add_factors(Explanation *explanation, const Player *player, const Thing *output,
                        const Inquiry *found)
{
    const float *factors = found->emitter.factors;
    static const char *const names[FACTOR_COUNT] = {
        "gain", NULL, "curves", "distance", "cone", "occlusion", "air", "ambience", "stop"};
    if (thing_number(&player->thing, KEY_MUTE))
        add(explanation, "mute", NULL, 0);
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        for (int i = 0; factor == FACTOR_TAGS && i < player->group_count; i++) {
            const Thing *tag = player->groups[i].group;
            if (tag->kind == KIND_TAG)
                add(explanation, "tag", tag->name, (float)property_value(tag, KEY_GAIN));
        }
        // Out of range no walls are looked for, so none is to blame.
        bool is_unknown =
            factor == FACTOR_OCCLUSION && factors[FACTOR_DISTANCE] == 0 && player->walls.is_traced;
        if (names[factor] && (factor != FACTOR_AIR || found->emitter.has_air))
            add(explanation, names[factor], NULL, is_unknown ? 1 : factors[factor]);
        if (factor == FACTOR_OCCLUSION)
            add_walls(explanation, walls_shelter(player, output_listener(output)));
    }
    add_buses(explanation, &player->thing, factors[FACTOR_BUSES]);
    if (factors[FACTOR_OUTPUT] == 0)
        add(explanation, "output", output->name, 0);
}

// NULL unless every speaker that the voice reaches is silent.
static const char *blame_speakers(const Tree *tree, const Inquiry *found, const bool *is_connected,
                                  Explanation *explanation)
{
    const OutputPlan *plan = &tree->scene->outputs[found->output];
    const Thing *output = things_find(tree, KIND_OUTPUT, plan->section->name);
    if (thing_number(output, KEY_MUTE))
        return "the output is muted";
    if (property_value(output, KEY_GAIN) == 0)
        return "the output is at gain 0";
    g_autoptr(GString) causes = g_string_new(NULL);
    for (int i = 0; i < plan->channels; i++) {
        const char *name =
            ((const Section *)tree->scene->sections[KIND_SPEAKER]->pdata[plan->first + i])->name;
        if (!(found->emitter.speakers[i / 8] >> i % 8 & 1))
            continue;
        const Thing *speaker = things_find(tree, KIND_SPEAKER, name);
        const char *cause = thing_number(speaker, KEY_MUTE)                  ? "muted"
                            : property_value(speaker, KEY_GAIN) == 0         ? "at gain 0"
                            : is_connected && !is_connected[plan->first + i] ? "not connected"
                                                                             : NULL;
        if (!cause)
            return NULL;
        g_string_append_printf(causes, "%sspeaker %s is %s", causes->len ? ", and " : "", name,
                               cause);
    }
    return causes->len ? g_string_chunk_insert(explanation->names, causes->str) : NULL;
}

static bool drops_every_channel(const Thing *player)
{
    const Setting *channels = thing_given(player, KEY_CHANNELS);
    int dropped = 0;
    while (channels && dropped < channels->count && setting_has_gap(channels, dropped))
        dropped++;
    return dropped > 0 && dropped == channels->count;
}

static const char *reason_for_silence(const Thing *player, const Inquiry *found,
                                      Explanation *explanation)
{
    const Tree *tree = player->tree;
    EmitterState state = found->emitter.state;
    if (state == STATE_STOPPED || state == STATE_LOADING || state == STATE_PAUSED)
        return KEYS[KEY_STATE].choices[state];
    if (found->emitter.level == 0 && found->emitter.room_level == 0)
        return explanation->weakest;
    if (drops_every_channel(player))
        return "`channels` drops every channel";
    if (!found->emitter.has_voice && engine_voice_counts(tree->engine).shed)
        return "the processor cannot mix every voice, and those playing have higher priority or "
               "are louder";
    if (!found->emitter.has_voice)
        return "no voice is free, and those playing have higher priority or are louder";
    if (found->emitter.has_broken_off)
        return "its file was cut short or overwritten as it streamed";
    if (found->emitter.is_starved)
        return "its stream is waiting for the disk";
    HostStatus host = replies_host_status(&tree->replies);
    if (host.is_sent)
        return blame_speakers(tree, found, NULL, explanation);
    return host.outage ? host.outage : blame_speakers(tree, found, host.is_connected, explanation);
}

void explain(Answer *answer)
{
    g_autoptr(GArray) atoms = g_array_new(FALSE, TRUE, sizeof(Atom));
    g_autoptr(GStringChunk) names = g_string_chunk_new(256);
    Explanation explanation = {g_array_set_size(atoms, 1), names, "level", INFINITY};
    const Inquiry *found = &answer->inquiry;
    const Player *player = (Player *)answer->thing;
    if (found->emitter.state > STATE_LOADING)
        add_factors(&explanation, player, answer_output(answer), found);
    g_autoptr(GError) failure = NULL;
    const char *reason = player_is_waiting(player) && !measures_check(player->thing.sound, &failure)
                             ? failure->message
                             : reason_for_silence(&player->thing, found, &explanation);
    if (found->emitter.room_level > 0)
        add(&explanation, "room", NULL, found->emitter.room_level);
    add(&explanation, "level", NULL, found->emitter.level);

    g_autofree char *verdict = g_strconcat(reason ? "silent: " : "audible", reason, NULL);
    g_array_index(atoms, Atom, 0) = TEXT_ATOM(verdict);
    answer_atoms(answer, (Atom *)atoms->data, (int)atoms->len);
}
