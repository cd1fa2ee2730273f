#include "daemon/engine/output/buses.h"

#include <stdlib.h>

#include "daemon/base/memory.h"
#include "daemon/engine/state.h"

bool buses_init(Output *output)
{
    Buses *buses = &output->buses;
    int width = output->channels + 1, rows = BUSES_MAX * width;
    *buses = (Buses){
        .all = memory_resident(BUSES_MAX, sizeof(Bus)),
        .audio = memory_resident(rows, BLOCK_MAX * sizeof(float)),
        .channels = memory_resident(rows, sizeof(float *)),
        .lowpasses = memory_resident(rows, sizeof(Lowpass)),
        .highpasses = memory_resident(rows, sizeof(Highpass)),
    };
    if (!buses->all || !buses->audio || !buses->channels || !buses->lowpasses || !buses->highpasses)
        return false;
    graph_init(&buses->graph);
    for (int i = 0; i < rows; i++)
        buses->channels[i] = buses->audio + i * BLOCK_MAX;
    for (int i = 0; i < BUSES_MAX; i++)
        buses->all[i] = (Bus){
            .settings = &output->engine->desk.buses[i],
            .channels = buses->channels + i * width,
            .opened_at = FRAME_NEVER,
            .lowpasses = buses->lowpasses + i * width,
            .highpasses = buses->highpasses + i * width,
        };
    return true;
}

void buses_clear(Buses *buses)
{
    for (int i = 0; buses->all && i < BUSES_MAX; i++) {
        chain_clear(&buses->all[i].chain);
        loan_free(LOAN_BUS_LINE, buses->all[i].line);
    }
    free(buses->all);
    free(buses->audio);
    free(buses->channels);
    free(buses->lowpasses);
    free(buses->highpasses);
}

const BusView *bus_work_out_view(Output *output, int slot)
{
    const View *view = &output->engine->view;
    Bus *bus = &output->buses.all[slot];
    const BusSettings *settings = bus->settings;
    const BusTraits *traits = settings->traits;
    const BusView *above = traits->parent == NO_SLOT ? &(BusView){.gain = 1, .depth = -1}
                                                     : bus_view(output, traits->parent);
    Modulation curves = modulation_none();
    view_modulate(output, &traits->curves, NULL, &curves);
    float gain = traits->is_muted ? 0 : glide_at(&settings->gain, view->time);
    gain *= curves.db == 0 ? 1 : db_to_gain(curves.db);
    bus->view = (BusView){
        .epoch = view->epoch,
        .own_gain = gain,
        .gain = gain * above->gain,
        .pitch = above->pitch + glide_at(&settings->pitch, view->time) + curves.pitch,
        .lowpass = lowpass_hz(glide_at(&settings->lowpass, view->time), curves.lowpass),
        .highpass = highpass_hz(glide_at(&settings->highpass, view->time), curves.highpass),
        .depth = above->depth + 1,
        .is_paused = above->is_paused || traits->is_paused,
        .bends_pitch = above->bends_pitch || curves.bends_pitch || view->time < settings->pitch.end,
    };
    return &bus->view;
}

int bus_parent(const Output *output, int slot)
{
    return output->buses.all[slot].settings->traits->parent;
}

float buses_gain_until_shared(Output *output, int from, int to)
{
    float gain = 1;
    while (from != to) {
        const BusView *view = bus_view(output, from);
        if (view->depth > bus_view(output, to)->depth) {
            gain *= view->own_gain;
            from = bus_parent(output, from);
        } else {
            to = bus_parent(output, to);
        }
    }
    return gain;
}

int buses_wish_sends(Output *output, int slot, const Send *sends, int count, bool is_within,
                     Wish *wishes)
{
    int first = is_within ? slot : bus_parent(output, slot), wished = 0;
    for (const Send *send = sends; send < sends + count && first != NO_SLOT; send++) {
        float gain = glide_at(&send->gain, output->engine->view.time) *
                     buses_gain_until_shared(output, first, send->bus);
        if (gain > 0)
            wishes[wished++] = (Wish){send->bus, false, gain};
    }
    return wished;
}

static void aim_filters(const Output *output, Bus *bus, bool at_once)
{
    int rate = output->engine->config.rate;
    const BusView *view = &bus->view;
    bool has_lowpass = view->lowpass < LOWPASS_OPEN_HZ || !lowpass_is_open(bus->lowpasses);
    bool has_highpass = view->highpass > HIGHPASS_OFF_HZ || !highpass_is_off(bus->highpasses);
    for (int i = 0; has_lowpass && i <= output->channels; i++)
        (at_once ? lowpass_reset : lowpass_aim)(&bus->lowpasses[i], view->lowpass, rate);
    for (int i = 0; has_highpass && i <= output->channels; i++)
        (at_once ? highpass_reset : highpass_aim)(&bus->highpasses[i], view->highpass, rate);
}

static void aim_feeds(Output *output, int slot, bool at_once)
{
    Bus *bus = &output->buses.all[slot];
    const BusTraits *traits = bus->settings->traits;
    Wish wishes[1 + SENDS_EACH_MAX] = {{traits->parent, true, 1}};
    int count = traits->parent != NO_SLOT, allowed = 0;
    count +=
        buses_wish_sends(output, slot, traits->sends, traits->send_count, false, wishes + count);
    for (int i = 0; i < count; i++)
        if (graph_put_before(output, slot, wishes[i].bus))
            wishes[allowed++] = wishes[i];
    feeds_aim(&bus->feeds, wishes, allowed, at_once);

    graph_align(output);
    const int *arrival = output->buses.graph.arrival;
    lag_aim(&bus->lag, arrival[slot], at_once);
    for (Feed *feed = bus->feeds.each; feed < bus->feeds.each + bus->feeds.count; feed++) {
        lag_aim(&feed->lag, MAX(arrival[feed->bus] - graph_departure(output, slot), 0),
                at_once || feed->is_new);
        bus_wake(output, feed->bus);
    }
}

// What feeds it may be anywhere in its wave when a pause ends, so its input fades too.
static void aim_intake(Bus *bus, bool is_paused, bool at_once)
{
    bool remembers = bus->chain.count || bus->chain.waiting || bus->line;
    bool fades =
        at_once || spline_is_steady(&bus->presence) ? remembers : !spline_is_one(&bus->intake);
    spline_move(&bus->presence, !is_paused, at_once);
    bus->intake = fades ? bus->presence : spline_holding(1);
}

static void aim(Output *output, int slot, bool at_once)
{
    Bus *bus = &output->buses.all[slot];
    const BusView *view = bus_view(output, slot);
    float gain = view->is_paused ? 0 : view->own_gain;
    spline_move(&bus->gain, at_once ? gain : gain_step(bus->gain.future, gain), at_once);
    aim_intake(bus, view->is_paused, at_once);
    bus->is_held = spline_is_zero(&bus->presence);
    bus->is_silenced = view->gain <= SILENCE;
    aim_filters(output, bus, at_once);
    bus->is_shaping = !spline_is_one(&bus->gain) || !lowpass_is_open(bus->lowpasses) ||
                      !highpass_is_off(bus->highpasses);
    if (!bus->is_held)
        chain_aim(output, &bus->chain, slot, at_once);
    else if (output->hush_ticks)
        chain_hush(&bus->chain);
    aim_feeds(output, slot, at_once);
}

void bus_wake(Output *output, int slot)
{
    const Engine *engine = output->engine;
    Bus *bus = &output->buses.all[slot];
    bus->was_used = true;
    // A query may have woken it before the last command of this moment.
    bool is_outdated = bus->woke_at == engine->moment && bus->woke_epoch != engine->view.epoch &&
                       !view_is_ahead(&engine->view);
    if (bus->is_awake && !is_outdated)
        return;
    bus->is_awake = true;
    bus->woke_at = engine->moment;
    bus->woke_epoch = engine->view.epoch;
    aim(output, slot, true);
}

// The meters too, so that what is ducked stays so.
bool buses_take_tails(Output *output, const Output *from)
{
    bool has_taken = false;
    int count = MIN(output->engine->desk.bus_count, from->engine->desk.bus_count);
    for (int slot = 0; slot < count; slot++) {
        Bus *bus = &output->buses.all[slot];
        const Bus *old = &from->buses.all[slot];
        has_taken |= bus->meter != old->meter;
        bus->meter = old->meter;
        if (old->is_awake && old->chain.count && bus->chain.count) {
            bus_wake(output, slot);
            if (bus->is_held) // no tick aims its effects
                chain_aim(output, &bus->chain, slot, true);
            has_taken |= chain_take_tails(&bus->chain, &old->chain);
        }
    }
    return has_taken;
}

static void read_meter(Bus *bus)
{
    const BusTraits *traits = bus->settings->traits;
    bus->meter +=
        (bus->peak - bus->meter) * (bus->peak > bus->meter ? traits->attack : traits->release);
    bus->meter = bus->meter > SILENCE / 2 ? MIN(bus->meter, 1e9F) : 0;
    bus->peak = 0;
}

void buses_end_segment(Output *output)
{
    for (Bus *bus = output->buses.all; bus < output->buses.all + output->engine->desk.bus_count;
         bus++) {
        if (bus->meter > 0 || bus->peak > 0)
            read_meter(bus);
        bool is_needed = bus->was_used || bus->first || chain_is_busy(output, &bus->chain) ||
                         (bus->line && delay_line_pending(bus->line));
        bus->was_used = false;
        if (bus->is_awake && !is_needed) {
            bus->is_awake = false;
            bus->feeds.count = 0;
            chain_sleep(&bus->chain);
        }
    }
}

bool buses_follow_pitch(Output *output)
{
    bool has_changed = false;
    for (int slot = 0; slot < output->engine->desk.bus_count; slot++) {
        Bus *bus = &output->buses.all[slot];
        const BusSettings *settings = bus->settings;
        if (!settings->traits || (!settings->traits->curves.count && settings->pitch.from == 0 &&
                                  settings->pitch.to == 0 && bus->pitch == 0))
            continue;
        has_changed |= bus_view(output, slot)->pitch != bus->pitch;
        bus->pitch = bus->view.pitch;
    }
    return has_changed;
}

void buses_tick(Output *output)
{
    for (int slot = 0; slot < output->engine->desk.bus_count; slot++) {
        Bus *bus = &output->buses.all[slot];
        if (bus->is_awake)
            aim(output, slot, false);
        else if (chain_is_busy(output, &bus->chain))
            bus_wake(output, slot);
    }
}
