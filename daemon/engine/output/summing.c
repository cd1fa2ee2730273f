#include "daemon/engine/output/summing.h"

#include <string.h>

#include "daemon/engine/state.h"

// A filter that has rung down to this has stopped.
static const float FAINTEST = 1e-9F;

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define FOR_EACH_AWAKE(slot, output)                                                              \
    for (int rank = BUSES_MAX - (output)->engine->desk.bus_count, slot; rank < BUSES_MAX; rank++) \
        if ((output)->buses.all[slot = (output)->buses.graph.order[rank]].is_awake)
// NOLINTEND(bugprone-macro-parentheses)

float *const *bus_signal(const Output *output, int slot)
{
    const Bus *bus = &output->buses.all[slot];
    return bus->opened_at == output->engine->mixed ? bus->channels : NULL;
}

float *const *bus_open(Output *output, int slot, Block block)
{
    Bus *bus = &output->buses.all[slot];
    if (bus->opened_at != output->engine->mixed)
        for (int channel = 0; channel < output->buses.width; channel++)
            memset(bus->channels[channel], 0, block.frames * sizeof(float));
    bus->opened_at = output->engine->mixed;
    return bus->channels;
}

static void add_scaled(const Output *output, float *to, const float *from, const Spline *gain,
                       Block block)
{
    if (spline_is_one(gain))
        output->engine->mix->add(to, from, block.frames);
    else
        output->engine->mix->mix(&to, 1, &(MixRow){from, gain}, 1, block);
}

// Runs the filters and the gain over `count` channels from `first`.
static void shape(const Output *output, Bus *bus, int first, int count, Block block)
{
    const Engine *engine = output->engine;
    float *const *channels = bus->channels + first;
    if (!highpass_is_off(bus->highpasses)) {
        Highpass *filters[SPEAKERS_MAX];
        for (int i = 0; i < count; i++)
            filters[i] = &bus->highpasses[first + i];
        engine->lowpass->run_highpass(filters, (const float *const *)channels, channels, count,
                                      block);
    }
    if (!lowpass_is_open(bus->lowpasses)) {
        Lowpass *filters[SPEAKERS_MAX];
        for (int i = 0; i < count; i++)
            filters[i] = &bus->lowpasses[first + i];
        engine->lowpass->run(filters, (const float *const *)channels, channels, count, block);
    }
    for (int i = 0; i < count && !spline_is_one(&bus->gain); i++)
        engine->mix->scale(channels[i], &bus->gain, block);
}

static void give_reverbs(Output *output, unsigned reverbs, const float *send, const Spline *gain,
                         Block block)
{
    for (; reverbs; reverbs &= reverbs - 1)
        add_scaled(output, output->reverbs.all[__builtin_ctz(reverbs)].send, send, gain, block);
}

// The send to the reverbs climbs the tree through each bus's filters and gain. A reverb takes it as
// it enters the first bus that the reverb plays into too.
static void gather_reverb_send(Output *output, Block block)
{
    Bus *buses = output->buses.all;
    int send = output->channels;
    const Spline whole = spline_holding(1);
    unsigned all_reverbs = buses[BUS_MASTER].reverbs_within;
    FOR_EACH_AWAKE(slot, output)
    if (bus_signal(output, slot))
        give_reverbs(output, buses[slot].reverbs_within, buses[slot].channels[send], &whole, block);
    FOR_EACH_AWAKE(slot, output)
    {
        Bus *bus = &buses[slot];
        if (bus->reverbs_within == all_reverbs || !bus_signal(output, slot))
            continue;
        // What has come from below is in this sum, and the reverbs within have had it already.
        shape(output, bus, send, 1, block);
        for (const Feed *feed = bus->feeds.each; feed < bus->feeds.each + bus->feeds.count;
             feed++) {
            if (!feed->is_to_parent)
                continue;
            add_scaled(output, bus_open(output, feed->bus, block)[send], bus->channels[send],
                       &feed->gain, block);
            give_reverbs(output, buses[feed->bus].reverbs_within & ~bus->reverbs_within,
                         bus->channels[send], &feed->gain, block);
        }
    }
}

// What the bus was given directly waits in its line, where the other buses have left theirs.
static void align(const Output *output, Bus *bus, Block block)
{
    for (int channel = 0; channel < output->channels; channel++) {
        delay_line_write(bus->line, channel, bus->channels[channel], bus->intake, &bus->lag, block);
        delay_line_read(bus->line, channel, bus->channels[channel], block.frames);
    }
    delay_line_advance(bus->line, block.frames);
}

static void pass_on(Output *output, const Bus *bus, const Feed *feed, Block block)
{
    Bus *target = &output->buses.all[feed->bus];
    if (target->is_held)
        return;
    float *const *to = bus_open(output, feed->bus, block);
    for (int channel = 0; channel < output->channels; channel++) {
        if (target->line)
            delay_line_write(target->line, channel, bus->channels[channel],
                             spline_times(feed->gain, target->intake), &feed->lag, block);
        else
            add_scaled(output, to[channel], bus->channels[channel], &feed->gain, block);
    }
}

static void run_bus(Output *output, int slot, Block block)
{
    Bus *bus = &output->buses.all[slot];
    if (bus->is_held) {
        bus->opened_at = FRAME_NEVER;
        return;
    }
    float *const *channels = bus_open(output, slot, block);
    if (bus->line)
        align(output, bus, block);
    else if (!spline_is_one(&bus->intake))
        for (int channel = 0; channel < output->channels; channel++)
            output->engine->mix->scale(channels[channel], &bus->intake, block);
    if (bus->chain.count)
        chain_run(output, &bus->chain, channels, block);
    if (bus->is_shaping)
        shape(output, bus, 0, output->channels, block);
    float peak = 0;
    for (int channel = 0; channel < output->channels; channel++) {
        float own = output->engine->mix->peak(channels[channel], block.frames);
        peak = MAX(peak, own);
    }
    bus->was_used |= peak > FAINTEST;
    bus->peak = bus->is_silenced ? 0 : MAX(bus->peak, peak);
    for (int i = 0; i < bus->feeds.count; i++)
        pass_on(output, bus, &bus->feeds.each[i], block);
}

float *const *summing_run(Output *output, Block block)
{
    Buses *buses = &output->buses;
    bool has_send = reverbs_take_send(&output->reverbs);
    buses->width = output->channels + has_send;
    FOR_EACH_AWAKE(slot, output)
    if (buses->all[slot].first)
        mixer_add_paths(output, buses->all[slot].first, bus_open(output, slot, block), buses->width,
                        block);
    if (output->reverbs.busy) {
        reverbs_begin_block(&output->reverbs, block);
        if (has_send)
            gather_reverb_send(output, block);
        reverbs_add_tails(output, block);
    }
    rooms_mix(output, block);
    FOR_EACH_AWAKE(slot, output)
    run_bus(output, slot, block);
    return bus_open(output, BUS_MASTER, block);
}
