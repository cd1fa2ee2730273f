#include "daemon/engine/output/stem.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"
#include "daemon/engine/state.h"

bool stem_init(Output *output)
{
    Stem *stem = &output->stem;
    stem->is_chosen[BUS_MASTER] = stem->is_whole = true;
    stem->gains[BUS_MASTER] = spline_holding(1);
    stem->audio = memory_resident(output->channels + 1, BLOCK_MAX * sizeof(float));
    for (int channel = 0; stem->audio && channel <= output->channels; channel++)
        stem->channels[channel] = stem->audio + channel * BLOCK_MAX;
    return stem->audio;
}

void stem_clear(Stem *stem)
{
    free(stem->audio);
    loan_free(LOAN_STEM_LINE, stem->line);
}

void stem_choose(Output *output, const uint16_t *buses, int count)
{
    Stem *stem = &output->stem;
    memset(stem->is_chosen, 0, sizeof stem->is_chosen);
    stem->is_chosen[BUS_MASTER] = count == 0;
    for (int i = 0; i < count; i++)
        stem->is_chosen[buses[i]] = true;
    stem->is_whole &= stem->is_chosen[BUS_MASTER];
}

bool stem_carries(const Output *output, int bus)
{
    while (bus != NO_SLOT && !output->stem.is_chosen[bus])
        bus = bus_parent(output, bus);
    return bus != NO_SLOT;
}

void stem_tick(Output *output)
{
    Stem *stem = &output->stem;
    if (stem->is_whole)
        return;
    int latency = graph_departure(output, BUS_MASTER);
    stem->is_whole = !stem->line || !delay_line_pending(stem->line);
    for (int bus = 0; bus < output->engine->desk.bus_count; bus++) {
        // A bus under another that is chosen is in that one's sum already.
        bool is_taken = stem->is_chosen[bus] && !stem_carries(output, bus_parent(output, bus));
        lag_aim(&stem->lags[bus], MAX(latency - graph_departure(output, bus), 0),
                output->engine->is_opening || spline_is_zero(&stem->gains[bus]));
        spline_move(&stem->gains[bus], is_taken, output->engine->is_opening);
        stem->is_whole &= (bus == BUS_MASTER ? spline_is_one : spline_is_zero)(&stem->gains[bus]);
    }
}

static void take(Output *output, int bus, float *const *signal, Block block)
{
    const MixKernels *mix = output->engine->mix;
    Stem *stem = &output->stem;
    float *scratch = stem->channels[output->channels];
    for (int channel = 0; channel < output->channels; channel++) {
        memcpy(scratch, signal[channel], block.frames * sizeof(float));
        for (int above = bus; (above = bus_parent(output, above)) != NO_SLOT;)
            mix->scale(scratch, &output->buses.all[above].gain, block);
        if (stem->line)
            delay_line_write(stem->line, channel, scratch, stem->gains[bus], &stem->lags[bus],
                             block);
        else
            mix->mix(stem->channels + channel, 1, &(MixRow){scratch, &stem->gains[bus]}, 1, block);
    }
}

float *const *stem_run(Output *output, float *const *master, Block block)
{
    Stem *stem = &output->stem;
    if (stem->is_whole)
        return master;
    for (int channel = 0; channel < output->channels; channel++)
        memset(stem->channels[channel], 0, block.frames * sizeof(float));
    for (int bus = 0; bus < output->engine->desk.bus_count; bus++)
        if (!spline_is_zero(&stem->gains[bus]) && bus_signal(output, bus))
            take(output, bus, bus_signal(output, bus), block);
    for (int channel = 0; stem->line && channel < output->channels; channel++)
        delay_line_read(stem->line, channel, stem->channels[channel], block.frames);
    if (stem->line)
        delay_line_advance(stem->line, block.frames);
    return stem->channels;
}
