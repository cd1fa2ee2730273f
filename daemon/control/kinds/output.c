#include "daemon/control/kinds/output.h"

#include "daemon/control/things/properties.h"

static void restart_meter(Thing *output)
{
    Tree *tree = output->tree;
    g_autoptr(GError) error = NULL;
    bool was_on = tree->meter;
    tree->meter = thing_number(output, KEY_METERING)
                      ? meter_new(&engine_panner(tree->engine)->rig, tree->timeline.rate,
                                  tree->tasks.is_sliced, &error)
                      : NULL;
    if (error) {
        thing_store_numbers(output, KEY_METERING, &(double){0}, 1);
        publish_refusal(&tree->replies, &tree->timeline.cause.peer, "/output/meter",
                        error->message);
    }
    if (was_on || tree->meter)
        thing_send(output, (Command){COMMAND_LEND, LOAN_METER, .loan = tree->meter});
}

static void apply(Thing *output, KeyId key, Pace pace G_GNUC_UNUSED)
{
    if (key == KEY_METERING || key == ALL_KEYS)
        restart_meter(output);
}

static bool query(Thing *output, const Answer *answer)
{
    Meter *meter = output->tree->meter;
    if (answer->key == KEY_REDUCTION)
        return batch_ask(answer, ASK_LIMITER, 0, answer_with_value);
    if (!meter || (answer->key != KEY_LOUDNESS && answer->key != KEY_TRUE_PEAK))
        return false;
    LoudnessReading reading = meter_read(meter);
    return answer->key == KEY_TRUE_PEAK
               ? ANSWER(answer, FLOAT_ATOM(reading.true_peak))
               : ANSWER(answer, FLOAT_ATOM(reading.momentary), FLOAT_ATOM(reading.short_term),
                        FLOAT_ATOM(reading.integrated));
}

const KindRow OUTPUT_ROW = {KIND_OUTPUT, .apply = apply, .query = query};
