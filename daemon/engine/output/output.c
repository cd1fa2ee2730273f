#include "daemon/engine/output/output.h"

#include "daemon/engine/state.h"

// An effect takes three segments to fade out, and then the tails can go.
enum { HUSH_TICKS = 4 };

bool output_init(Output *output, Engine *engine, int index)
{
    const EngineConfig *config = &engine->config;
    output->engine = engine;
    output->panner = config->outputs[index].panner;
    output->hrtf = config->outputs[index].hrtf;
    output->index = index;
    output->first_channel = output->model_first = engine->channels;
    output->channels = panner_channels(output->panner);
    output->listeners[output->listener_count++] = &engine->listeners[0];
    if (!reverbs_init(output) || !shares_init(&output->shares) ||
        !paths_init(output, voices_most(config), voices_strands(config)) || !buses_init(output) ||
        !stem_init(output) || !speakers_init(output))
        return false;
    output->latency = limiter_delay(output->speakers.limiter);
    return true;
}

void output_clear(Output *output)
{
    speakers_clear(&output->speakers);
    stem_clear(&output->stem);
    loan_free(LOAN_ROOMS, output->rooms);
    reverbs_clear(&output->reverbs);
    buses_clear(&output->buses);
    paths_clear(&output->paths);
    shares_clear(&output->shares);
}

void output_restrict(const Output *output, const ChannelSet *set, Bed bed, int file_channel,
                     float *gains)
{
    SpeakerSet own = {0};
    for (int i = 0, channel = output->first_channel; i < output->channels; i++, channel++)
        if (set->bits[channel / 64] & bit_of(channel % 64))
            speaker_set_add(&own, i);
    panner_restrict_bed(output->panner, &own, bed, file_channel, gains);
}

static void take_traits(Output *output, const OutputTraits *traits)
{
    Engine *engine = output->engine;
    output->listener_count = traits->listener_count;
    for (int i = 0; i < traits->listener_count; i++)
        output->listeners[i] = &engine->listeners[traits->listeners[i]];
    output->changed_at = engine->moment;
    output->model_first = traits->model_first;
    stem_choose(output, traits->buses, traits->bus_count);
    engine_return_loan(engine, LOAN_OUTPUT, traits);
}

void output_borrow(Output *output, LoanType type, uint32_t slot, void *loan)
{
    Bus *buses = output->buses.all;
    Speakers *speakers = &output->speakers;
    switch (type) {
    case LOAN_OUTPUT:
        return take_traits(output, loan);
    case LOAN_BUS_CHAIN:
        return chain_set(output, &buses[slot].chain, loan, !buses[slot].is_awake);
    case LOAN_SPEAKER_CHAIN:
        return chain_set(output, &speakers->all[slot].chain, loan, output->engine->is_opening);
    case LOAN_NETWORK:
        return reverbs_add_network(&output->reverbs, loan);
    case LOAN_HALL:
        return reverbs_set_hall(output, slot, loan);
    case LOAN_ROOMS:
        output->rooms = loan;
        return;
    case LOAN_BUS_LINE:
        buses[slot].line = loan;
        return;
    case LOAN_SPEAKER_LINE:
        speakers->line = loan;
        return;
    case LOAN_STEM_LINE:
        output->stem.line = loan;
        return;
    default:
        engine_return_loan(output->engine, LOAN_METER, speakers->meter);
        speakers->meter = loan;
    }
}

void output_hush(Output *output)
{
    output->hush_ticks = output->engine->is_opening ? 0 : HUSH_TICKS;
    output->was_hushed = true;
    rooms_hush(output);
    for (int slot = 0; slot < output->engine->desk.bus_count; slot++)
        chain_spend_plugins(&output->buses.all[slot].chain);
    for (int channel = 0; channel < output->channels; channel++)
        chain_spend_plugins(&output->speakers.all[channel].chain);
}

static void start_the_rest_afresh(const Output *output)
{
    for (int slot = 0; slot < output->engine->desk.bus_count; slot++)
        if (output->buses.all[slot].is_awake && !output->buses.all[slot].is_held)
            chain_start_afresh(&output->buses.all[slot].chain);
    for (int channel = 0; channel < output->channels; channel++)
        chain_start_afresh(&output->speakers.all[channel].chain);
}

static bool has_plugins(const Output *output)
{
    bool has_any = false;
    for (int slot = 0; slot < output->engine->desk.bus_count; slot++)
        has_any |=
            output->buses.all[slot].is_awake && chain_has_plugins(&output->buses.all[slot].chain);
    for (int channel = 0; channel < output->channels; channel++)
        has_any |= chain_has_plugins(&output->speakers.all[channel].chain);
    return has_any;
}

static bool take_tails(Output *output, Output *from)
{
    bool has_taken = reverbs_take_tails(output, from);
    has_taken |= rooms_take_tails(output, from);
    has_taken |= buses_take_tails(output, from);
    for (int i = 0; i < MIN(output->channels, from->channels); i++)
        has_taken |= chain_take_tails(&output->speakers.all[i].chain, &from->speakers.all[i].chain);
    return has_taken;
}

bool output_take_tails(Output *output, Output *from)
{
    bool has_changed = from && !output->was_hushed && take_tails(output, from);
    has_changed |= output->awaits_tails && has_plugins(output);
    output->awaits_tails = false;
    if (has_changed)
        start_the_rest_afresh(output);
    return has_changed;
}

void output_tick(Output *output)
{
    // A send that glides to nothing takes its latency with it.
    Graph *graph = &output->buses.graph;
    graph->is_aligned &= graph->arrival[BUS_MASTER] == 0;
    reverbs_tick(output);
    rooms_tick(output);
    buses_tick(output);
    speakers_tick(output);
    output->hush_ticks -= output->hush_ticks > 0;
    graph_align(output);
    stem_tick(output);
    atomic_store_explicit(&output->latency,
                          graph_departure(output, BUS_MASTER) + output->speakers.latency +
                              limiter_delay(output->speakers.limiter),
                          memory_order_relaxed);
}

float *const *output_mix(Output *output, Block block)
{
    float *const *channels = stem_run(output, summing_run(output, block), block);
    speakers_run(output, channels, block);
    return channels;
}

Frame output_ring_frames(const Output *output)
{
    Frame zones = reverbs_ring_frames(output), rooms = rooms_ring_frames(output);
    Frame frames = MAX(zones, rooms), longest = 0;
    for (int slot = 0; slot < output->engine->desk.bus_count; slot++) {
        const Bus *bus = &output->buses.all[slot];
        if (!bus->is_held)
            frames +=
                chain_ring_frames(&bus->chain) + (bus->line ? delay_line_pending(bus->line) : 0);
    }
    for (int channel = 0; channel < output->channels; channel++)
        longest = MAX(longest, chain_ring_frames(&output->speakers.all[channel].chain));
    frames += output->stem.line ? delay_line_pending(output->stem.line) : 0;
    return frames + longest + crossover_ring_frames(output->speakers.crossover);
}

float output_reduction(const Output *output, uint32_t effect)
{
    float deepest = 0;
    for (int slot = 0; slot < output->engine->desk.bus_count; slot++)
        deepest = fmaxf(deepest, chain_reduction(&output->buses.all[slot].chain, effect));
    for (int channel = 0; channel < output->channels; channel++)
        deepest = fmaxf(deepest, chain_reduction(&output->speakers.all[channel].chain, effect));
    return deepest;
}
