#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"
#include "daemon/engine/state.h"

bool buses_init(Buses *buses, const EngineConfig *config)
{
    int count = KINDS[KIND_BUS].most, width = panner_channels(config->panner) + 1;
    *buses = (Buses){
        .all = memory_resident(count, sizeof(Bus)),
        .order = memory_resident(count, sizeof(uint16_t)),
        .audio = memory_resident((size_t)count * width, BLOCK_MAX * sizeof(float)),
        .channels = memory_resident((size_t)count * width, sizeof(float *)),
        .filters = memory_resident((size_t)count * width, sizeof(Lowpass)),
    };
    if (!buses->all || !buses->order || !buses->audio || !buses->channels || !buses->filters)
        return false;
    for (int i = 0; i < count * width; i++) {
        buses->channels[i] = buses->audio + i * BLOCK_MAX;
        lowpass_reset(&buses->filters[i], LOWPASS_OPEN_HZ, config->rate);
    }
    for (int i = 0; i < count; i++) {
        buses->all[i].channels = buses->channels + i * width;
        buses->all[i].filters = buses->filters + i * width;
    }
    return true;
}

void buses_clear(Buses *buses)
{
    for (int i = 0; i < buses->count; i++)
        g_free((void *)buses->all[i].traits);
    free(buses->all);
    free(buses->order);
    free(buses->audio);
    free(buses->channels);
    free(buses->filters);
}

static int depth_of(const Bus *bus)
{
    return bus->traits ? bus->traits->depth : 0;
}

void buses_set_traits(Engine *engine, uint32_t slot, const BusTraits *traits)
{
    Buses *buses = &engine->buses;
    engine_return_loan(engine, buses->all[slot].traits);
    buses->all[slot].traits = traits;
    for (; buses->count <= (int)slot; buses->count++)
        buses->order[buses->count] = buses->count;
    // An insertion sort, as all but one are in order already.
    for (int i = 1; i < buses->count; i++) {
        uint16_t moving = buses->order[i];
        int j = i;
        for (; j && depth_of(&buses->all[buses->order[j - 1]]) < depth_of(&buses->all[moving]); j--)
            buses->order[j] = buses->order[j - 1];
        buses->order[j] = moving;
    }
}

static Modulation modulation_of(Engine *engine, const Bus *bus)
{
    Modulation sum = modulation_none();
    view_modulate(engine, &bus->traits->curves, NULL, &sum);
    return sum;
}

float bus_work_out_gain(Engine *engine, Bus *bus)
{
    const BusTraits *traits = bus->traits;
    float gain = traits->is_muted ? 0 : glide_at(&bus->gain, engine->view.time);
    gain *= db_to_gain(modulation_of(engine, bus).db);
    if (traits->parent != NO_SLOT)
        gain *= bus_gain(engine, &engine->buses.all[traits->parent]);
    bus->total_gain = (Memo){engine->view.epoch, gain};
    return gain;
}

void buses_read_meters(Engine *engine)
{
    for (Bus *bus = engine->buses.all; bus < engine->buses.all + engine->buses.count; bus++) {
        float pace = bus->peak > bus->meter ? bus->traits->attack : bus->traits->release;
        bus->meter += (bus->peak - bus->meter) * pace;
        bus->meter = bus->meter > SILENCE / 2 ? MIN(bus->meter, 1e9F) : 0;
        bus->peak = 0;
    }
}

void buses_tick(Engine *engine)
{
    for (Bus *bus = engine->buses.all; bus < engine->buses.all + engine->buses.count; bus++) {
        float hz = cutoff_hz(glide_at(&bus->lowpass, engine->view.time),
                             modulation_of(engine, bus).lowpass);
        if (hz >= LOWPASS_OPEN_HZ && lowpass_is_open(bus->filters))
            continue;
        for (int channel = 0; channel <= engine->channels; channel++)
            (engine->is_opening ? lowpass_reset : lowpass_aim)(&bus->filters[channel], hz,
                                                               engine->config.rate);
    }
}

static void open_bus(Bus *bus, int width, Block block)
{
    for (int channel = 0; channel < width && !bus->has_signal; channel++)
        memset(bus->channels[channel], 0, block.frames * sizeof(float));
    bus->has_signal = true;
}

static void filter_bus(const Engine *engine, Bus *bus, int width, Block block)
{
    for (int first = 0; first < width; first += MIX_GROUP) {
        Lowpass *filters[MIX_GROUP];
        int count = MIN(width - first, MIX_GROUP);
        for (int i = 0; i < count; i++)
            filters[i] = &bus->filters[first + i];
        engine->lowpass->run(filters, (const float *const *)bus->channels + first,
                             bus->channels + first, count, block);
    }
}

static void mix_bus(Engine *engine, Bus *bus, int width, Block block)
{
    bool is_master = bus == &engine->buses.all[BUS_MASTER];
    if (!bus->first && !bus->has_signal && !is_master && lowpass_is_open(bus->filters))
        return;
    open_bus(bus, width, block);
    mixer_add_voices(engine, bus->first, bus->channels, width, block);
    if (is_master)
        rooms_add_tails(engine, bus->channels, block);
    if (!lowpass_is_open(bus->filters))
        filter_bus(engine, bus, is_master ? engine->channels : width, block);
    for (int channel = 0; channel < engine->channels; channel++)
        bus->peak = fmaxf(bus->peak, engine->mix->peak(bus->channels[channel], block.frames));
    bus->has_signal = false;
    if (is_master)
        return;
    Bus *parent = &engine->buses.all[bus->traits->parent];
    open_bus(parent, width, block);
    for (int channel = 0; channel < width; channel++)
        engine->mix->add(parent->channels[channel], bus->channels[channel], block.frames);
}

float *const *buses_mix(Engine *engine, Block block)
{
    Buses *buses = &engine->buses;
    int width = engine->channels + rooms_take_send(&engine->rooms);
    for (int i = 0; i < buses->count; i++)
        mix_bus(engine, &buses->all[buses->order[i]], width, block);
    return buses->all[BUS_MASTER].channels;
}
