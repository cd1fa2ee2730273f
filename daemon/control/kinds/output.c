#include "daemon/control/kinds/output.h"

#include "daemon/control/players/walls.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"

static void lend_to(Thing *output, LoanType type, void *loan)
{
    batch_add(output->tree,
              (Command){COMMAND_LEND, type, .loan = loan, .output = output_index(output)});
}

static void restart_meter(Thing *output)
{
    Tree *tree = output->tree;
    g_autoptr(GError) error = NULL;
    Meter **meter = &tree->meters[output_index(output)];
    bool was_on = *meter;
    *meter = thing_number(output, KEY_METERING)
                 ? meter_new(&engine_panner(tree->engine, output_index(output))->rig,
                             tree->timeline.rate, tree->tasks.is_sliced, &error)
                 : NULL;
    if (error) {
        g_autoptr(GString) address = g_string_new(NULL);
        schema_append_address(address, KIND_OUTPUT, thing_short_name(output), KEY_METERING);
        thing_store_numbers(output, KEY_METERING, &(double){0}, 1);
        publish_refusal(&tree->replies, &tree->timeline.cause.peer, address->str, error->message);
    }
    if (was_on || *meter)
        lend_to(output, LOAN_METER, *meter);
}

// Each speaker takes its output's mute with its own.
static void mark_speakers(const Thing *output)
{
    const Scene *scene = output->tree->scene;
    const OutputPlan *plan = &scene->outputs[output_index(output)];
    for (int channel = plan->first; channel < plan->first + plan->channels; channel++) {
        const Section *speaker = scene->sections[KIND_SPEAKER]->pdata[channel];
        thing_mark(things_find(output->tree, KIND_SPEAKER, speaker->name));
    }
}

static void apply(Thing *output, KeyId key, Pace pace G_GNUC_UNUSED)
{
    if (output->section && (key == KEY_METERING || key == ALL_KEYS))
        restart_meter(output);
    if (output->section && (key == KEY_MUTE || key == ALL_KEYS))
        mark_speakers(output);
    thing_mark(output);
}

static void lend(Thing *output)
{
    if (!output->section)
        return;
    OutputTraits *traits = g_new0(OutputTraits, 1);
    traits->model_first = output->tree->scene->outputs[output_index(output)].model_first;
    Thing *listeners[LISTENERS_MAX];
    traits->listener_count = output_listeners(output, listeners);
    for (int i = 0; i < traits->listener_count; i++)
        traits->listeners[i] = listeners[i]->slot;
    const Setting *names = thing_get(output, KEY_BUSES);
    for (int i = 0; i < names->count; i++) {
        const Thing *bus = things_find(output->tree, KIND_BUS, names->words[i]);
        if (bus)
            traits->buses[traits->bus_count++] = bus->slot;
    }
    lend_to(output, LOAN_OUTPUT, traits);
    walls_follow_outputs(output->tree);
}

static bool act(Thing *output, const Request *request)
{
    Tree *tree = output->tree;
    const Host *host = &tree->replies.host;
    const Peer *peer = &tree->timeline.cause.peer;
    g_autoptr(GError) error = NULL;
    if (request->key == KEY_LISTEN_TO && host->listen &&
        !host->listen(host->context, peer, output->name, request->setting->numbers[0], &error))
        publish_refusal(&tree->replies, peer, request->message->address, error->message);
    return request->key == KEY_LISTEN_TO;
}

static bool answer_listeners(const Thing *output, const Answer *answer)
{
    Thing *listeners[LISTENERS_MAX];
    Atom names[LISTENERS_MAX];
    int count = output_listeners(output, listeners);
    for (int i = 0; i < count; i++)
        names[i] = TEXT_ATOM(listeners[i]->name);
    return answer_atoms(answer, names, count);
}

static bool query(Thing *output, const Answer *answer)
{
    Meter *meter = output->tree->meters[output_index(output)];
    if (answer->key == KEY_LISTENERS)
        return answer_listeners(output, answer);
    if (answer->key == KEY_REDUCTION)
        return batch_ask(answer, ASK_LIMITER, output_index(output), answer_with_value);
    if (!meter || (answer->key != KEY_LOUDNESS && answer->key != KEY_TRUE_PEAK))
        return false;
    LoudnessReading reading = meter_read(meter);
    return answer->key == KEY_TRUE_PEAK
               ? ANSWER(answer, FLOAT_ATOM(reading.true_peak))
               : ANSWER(answer, FLOAT_ATOM(reading.momentary), FLOAT_ATOM(reading.short_term),
                        FLOAT_ATOM(reading.integrated));
}

// An LFE that is not called a subwoofer gets the lows only if they are asked for.
static double crossover_hz(const Thing *output, KeyId key)
{
    if (!output->section)
        return 0;
    const Rig *rig = &engine_panner(output->tree->engine, output_index(output))->rig;
    bool is_asked_for = rig->main_count < rig->count && thing_own(output, key);
    return rig->has_subwoofer || is_asked_for ? thing_number(output, key) : 0;
}

static void send_glide(Thing *output, GlideTarget target, Move move)
{
    if (output->section)
        batch_add(output->tree,
                  (Command){COMMAND_GLIDE, target, .move = move, .output = output_index(output)});
}

static void send_gain(Thing *output, Move move)
{
    send_glide(output, GLIDE_OUTPUT_GAIN, move);
}

static void send_crossover(Thing *output, Move move)
{
    send_glide(output, GLIDE_CROSSOVER, move);
}

// An edit may have brought the listener of its name, or taken it away.
const KindRow OUTPUT_ROW = {
    KIND_OUTPUT,
    .glides = {{KEY_GAIN, GLIDE_OUTPUT_GAIN, .send = send_gain},
               {KEY_CROSSOVER, GLIDE_CROSSOVER, crossover_hz, send_crossover}},
    .review = thing_mark,
    .act = act,
    .apply = apply,
    .lend = lend,
    .query = query};
