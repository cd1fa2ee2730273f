// "Why can't I hear it?"

#include "daemon/control/state.h"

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
static void add_buses(Control *control, Explanation *explanation, const Thing *player, float total)
{
    float product = 1;
    bool has_curves = false;
    for (const Thing *bus = traits_bus(control, player); bus;
         bus = bus->slot == BUS_MASTER ? NULL
                                       : things_find_named(control, thing_get(bus, KEY_PARENT))) {
        float gain = thing_number(control, bus, KEY_MUTE, 0)
                         ? 0
                         : (float)property_value(control, bus, KEY_GAIN);
        add(explanation, "bus", bus->name, gain);
        product *= gain;
        has_curves |= thing_given(bus, KEY_CURVES) != NULL;
    }
    if (has_curves && product > 0)
        add(explanation, "bus curves", NULL, total / product);
}

static void add_factors(Control *control, Explanation *explanation, const Ticket *ticket)
{
    static const char *const names[FACTOR_COUNT] = {"gain", NULL,        "curves",   "distance",
                                                    "cone", "occlusion", "ambience", "stop"};
    const Player *player = ticket->player;
    const float *factors = ticket->inquiry.emitter.factors;
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        for (int i = 0; factor == FACTOR_TAGS && i < player->tag_count; i++) {
            const Thing *tag = &player->tags[i].tag->thing;
            add(explanation, "tag", tag->name, (float)property_value(control, tag, KEY_GAIN));
        }
        if (names[factor])
            add(explanation, names[factor], NULL, factors[factor]);
    }
    add_buses(control, explanation, &player->thing, factors[FACTOR_BUSES]);
}

static const char *reason_for_silence(const Inquiry *answer, const Explanation *explanation)
{
    EmitterState state = answer->emitter.state;
    if (state == STATE_STOPPED || state == STATE_LOADING || state == STATE_PAUSED)
        return KEYS[KEY_STATE].choices[state];
    if (answer->emitter.level == 0)
        return explanation->weakest;
    if (!answer->emitter.has_voice)
        return "no voice is free, and those playing have higher priority or are louder";
    if (answer->emitter.has_broken_off)
        return "its file was cut short or overwritten as it streamed; reload the scene";
    return answer->emitter.is_starved ? "its stream is waiting for the disk" : NULL;
}

void explain(Control *control, Ticket *ticket)
{
    g_autoptr(GArray) atoms = g_array_new(FALSE, TRUE, sizeof(Atom));
    g_autoptr(GStringChunk) names = g_string_chunk_new(256);
    Explanation explanation = {g_array_set_size(atoms, 1), names, "level", INFINITY};
    const Inquiry *answer = &ticket->inquiry;
    if (answer->emitter.state > STATE_LOADING)
        add_factors(control, &explanation, ticket);
    const char *reason = reason_for_silence(answer, &explanation);
    add(&explanation, "level", NULL, answer->emitter.level);

    g_autofree char *verdict = g_strconcat(reason ? "silent: " : "audible", reason, NULL);
    g_array_index(atoms, Atom, 0) = TEXT_ATOM(verdict);
    ticket_reply(control, ticket, (Atom *)atoms->data, (int)atoms->len);
}
