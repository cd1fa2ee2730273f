#include "daemon/engine/output/reverbs.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"
#include "daemon/engine/state.h"

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define FOR_EACH_BUSY(reverb, reverbs)                         \
    for (typeof(&(reverbs)->all[0]) reverb = (reverbs)->all;   \
         reverb < (reverbs)->all + (reverbs)->count; reverb++) \
        if (reverb->layer != NO_SLOT)
// NOLINTEND(bugprone-macro-parentheses)

static void find_spread(const Panner *panner, float *spread)
{
    if (!layout_is_ambix(panner->rig.layout)) {
        panner_bed(panner, bed_usual(BED_SURROUNDING, 1), 0, NULL, spread);
        return;
    }
    // In a diffuse field, an SN3D harmonic of order n has 1 / (2n + 1) of the power of the first.
    for (int channel = 0; channel < panner_channels(panner); channel++)
        spread[channel] = 1 / sqrtf(2 * floorf(sqrtf((float)channel)) + 1);
}

bool reverbs_init(Output *output)
{
    enum { ROWS = REVERBS_SOUNDING_MAX * HALL_CHANNELS_MAX };
    Reverbs *reverbs = &output->reverbs;
    size_t ears_size = output->hrtf ? binaural_size(output->hrtf) : 0;
    find_spread(output->panner, reverbs->spread);
    reverbs->gains = memory_resident(ROWS, output->channels * sizeof(Spline));
    reverbs->ears = memory_resident(ROWS, ears_size);
    if (!reverbs->gains || !reverbs->ears)
        return false;
    for (size_t row = 0; row < ROWS; row++) {
        ZoneReverb *reverb = &reverbs->all[row / HALL_CHANNELS_MAX];
        reverb->gains[row % HALL_CHANNELS_MAX] = reverbs->gains + row * output->channels;
        reverb->ears[row % HALL_CHANNELS_MAX] = (Binaural *)(reverbs->ears + row * ears_size);
    }
    return true;
}

void reverbs_add_network(Reverbs *reverbs, Reverb *network)
{
    ZoneReverb *reverb = &reverbs->all[reverbs->count++];
    reverb->layer = NO_SLOT;
    reverb->network = network;
}

void reverbs_clear(Reverbs *reverbs)
{
    free(reverbs->gains);
    free(reverbs->ears);
    for (ZoneReverb *reverb = reverbs->all; reverb < reverbs->all + reverbs->count; reverb++) {
        reverb_free(reverb->network);
        loan_free(LOAN_HALL, reverb->owns_hall ? reverb->hall : NULL);
    }
}

void reverbs_set_hall(Output *output, uint32_t layer, Hall *hall)
{
    Share *share = &output->shares.all[layer];
    ZoneReverb *reverb = share->reverb == NO_SLOT ? NULL : &output->reverbs.all[share->reverb];
    if (reverb && share->hall && reverb->hall == share->hall)
        reverb->owns_hall = true;
    else
        engine_return_loan(output->engine, LOAN_HALL, share->hall);
    share->hall = hall;
}

static bool is_idle(const ZoneReverb *reverb)
{
    return reverb->hall ? hall_is_idle(reverb->hall) : reverb_is_idle(reverb->network);
}

static void change_hall(Output *output, ZoneReverb *reverb, Hall *hall)
{
    if (reverb->owns_hall)
        engine_return_loan(output->engine, LOAN_HALL, reverb->hall);
    reverb->owns_hall = false;
    reverb->hall = hall;
    if (hall)
        hall_reset(hall);
    reverb_reset(reverb->network, reverb->traits.settings);
}

static int hall_channels(const ZoneReverb *reverb)
{
    return reverb->hall ? hall_response(reverb->hall)->channels : 1;
}

static Bed bed_of(const ZoneReverb *reverb)
{
    return reverb->hall ? hall_bed(hall_response(reverb->hall)) : bed_usual(BED_SURROUNDING, 1);
}

static bool is_binaural(const Output *output, const ZoneReverb *reverb)
{
    return panner_bed_is_binaural(output->panner, bed_of(reverb));
}

static void aim_gains(Output *output, ZoneReverb *reverb, bool at_once)
{
    const Basis *bearing = &output->listeners[0]->bearing;
    for (int row = 0, rows = hall_channels(reverb); row < rows; row++) {
        float gains[SPEAKERS_MAX];
        if (reverb->hall)
            panner_bed(output->panner, bed_of(reverb), row, bearing, gains);
        else
            memcpy(gains, output->reverbs.spread, output->channels * sizeof(float));
        if (reverb->traits.restricted & bit_of(output->index))
            output_restrict(output, &reverb->traits.speakers, bed_of(reverb), row, gains);
        for (int channel = 0; channel < output->channels; channel++)
            spline_move(&reverb->gains[row][channel], gains[channel] * reverb->presence.future,
                        at_once);
        if (is_binaural(output, reverb))
            (at_once ? binaural_reset_bed : binaural_aim_bed)(reverb->ears[row], output->hrtf,
                                                              bed_of(reverb), row, bearing);
    }
}

// Unless it has one, or none is free.
static void lend_reverb(Output *output, int layer)
{
    Reverbs *reverbs = &output->reverbs;
    const LayerTraits *traits = output->engine->layers.all[layer].traits;
    Share *share = &output->shares.all[layer];
    if (!traits || traits->emitter != NO_SLOT || share->reverb != NO_SLOT ||
        reverbs->busy == reverbs->count)
        return;
    ZoneReverb *reverb = reverbs->all;
    while (reverb->layer != NO_SLOT)
        reverb++;
    share->reverb = (int32_t)(reverb - reverbs->all);
    reverb->layer = layer;
    reverb->traits = traits->reverb;
    reverb->bus = traits->reverb.bus;
    reverb->presence = spline_holding(1);
    change_hall(output, reverb, share->hall);
    aim_gains(output, reverb, true);
    reverbs->busy++;
}

static void lend_reverbs(Output *output)
{
    const Shares *shares = &output->shares;
    for (int i = 0; i < shares->near_count && output->reverbs.busy < output->reverbs.count; i++)
        if (shares->all[shares->near[i]].share > 0)
            lend_reverb(output, shares->near[i]);
}

bool reverbs_take_tails(Output *output, Output *from)
{
    bool has_taken = false;
    FOR_EACH_BUSY(old, &from->reverbs)
    {
        if (is_idle(old))
            continue;
        lend_reverb(output, old->layer);
        int index = output->shares.all[old->layer].reverb;
        ZoneReverb *reverb = index == NO_SLOT ? NULL : &output->reverbs.all[index];
        if (!reverb || !reverb->hall != !old->hall)
            continue;
        if (reverb->hall)
            hall_take_tail(reverb->hall, old->hall);
        else
            reverb_copy(reverb->network, old->network);
        splice_begin(&reverb->splice, &old->splice);
        bus_wake(output, reverb->bus);
        has_taken = true;
    }
    return has_taken;
}

static void follow_changes(Output *output, ZoneReverb *reverb, const Share *share)
{
    bool drops_tail = reverb->hall != share->hall || output->hush_ticks;
    if (spline_is_zero(&reverb->presence)) {
        reverb->bus = reverb->traits.bus;
        if (drops_tail) {
            change_hall(output, reverb, share->hall);
            aim_gains(output, reverb, true);
        }
    }
    bool must_fade = reverb->hall != share->hall || reverb->bus != reverb->traits.bus ||
                     (output->hush_ticks && !is_idle(reverb));
    spline_aim(&reverb->presence, !must_fade);
}

static void tick_reverb(Output *output, ZoneReverb *reverb)
{
    Engine *engine = output->engine;
    const Layer *layer = &engine->layers.all[reverb->layer];
    Share *share = &output->shares.all[reverb->layer];
    if (layer->traits)
        reverb->traits = layer->traits->reverb;
    follow_changes(output, reverb, share);
    bool is_paused = bus_view(output, reverb->bus)->is_paused;
    float input = sqrtf(share->share) * glide_at(&layer->gain, engine->view.time);
    spline_move(&reverb->input, is_paused ? 0 : input * reverb->presence.future,
                engine->is_opening);
    aim_gains(output, reverb, false);
    if (reverb->hall)
        hall_aim(reverb->hall, reverb->traits.settings.predelay);
    else
        reverb_aim(reverb->network, reverb->traits.settings);
    if (share->share == 0 && spline_is_zero(&reverb->input) && is_idle(reverb)) {
        change_hall(output, reverb, NULL);
        share->reverb = reverb->layer = NO_SLOT;
        output->reverbs.busy--;
    } else if (output->reverbs.senders || !is_idle(reverb)) {
        bus_wake(output, reverb->bus);
    }
}

void reverbs_wake_buses(Output *output)
{
    FOR_EACH_BUSY(reverb, &output->reverbs)
    bus_wake(output, reverb->bus);
}

static void mark_buses(Output *output)
{
    Bus *buses = output->buses.all;
    for (int slot = 0; slot < output->engine->desk.bus_count; slot++)
        buses[slot].reverbs_within = 0;
    FOR_EACH_BUSY(reverb, &output->reverbs)
    for (int slot = reverb->bus; slot != NO_SLOT; slot = buses[slot].settings->traits->parent)
        buses[slot].reverbs_within |= 1 << (reverb - output->reverbs.all);
}

void reverbs_tick(Output *output)
{
    if (!output->engine->layers.reverbs && !output->reverbs.busy)
        return;
    shares_refresh(output);
    lend_reverbs(output);
    FOR_EACH_BUSY(reverb, &output->reverbs)
    tick_reverb(output, reverb);
    mark_buses(output);
}

void reverbs_begin_block(Reverbs *reverbs, Block block)
{
    FOR_EACH_BUSY(reverb, reverbs)
    memset(reverb->send, 0, block.frames * sizeof(float));
}

static void add_network(Output *output, ZoneReverb *reverb, float *const *to, Block block)
{
    float *tails[SPEAKERS_MAX];
    for (int channel = 0; channel < output->channels; channel++)
        tails[channel] = memset(output->reverbs.tails[channel], 0, block.frames * sizeof(float));
    reverb_run(reverb->network, reverb->send, tails, output->channels, block);
    for (int channel = 0; channel < output->channels; channel++)
        output->engine->mix->mix(to + channel, 1,
                                 &(MixRow){tails[channel], &reverb->gains[0][channel]}, 1, block);
}

static void add_hall(Output *output, ZoneReverb *reverb, float *const *to, Block block)
{
    const MixKernels *mix = output->engine->mix;
    float(*rows)[BLOCK_MAX] = output->reverbs.tails, (*ears)[BLOCK_MAX] = rows + HALL_CHANNELS_MAX;
    float *tails[HALL_CHANNELS_MAX];
    for (int row = 0; row < HALL_CHANNELS_MAX; row++)
        tails[row] = rows[row];
    hall_run(reverb->hall, reverb->send, tails, block);
    for (int row = 0; row < hall_channels(reverb); row++) {
        if (!is_binaural(output, reverb)) {
            mix->mix(to, output->channels, &(MixRow){rows[row], reverb->gains[row]}, 1, block);
            continue;
        }
        binaural_run(reverb->ears[row], output->hrtf, rows[row], ears[0], ears[1], block);
        for (int ear = 0; ear < EARS; ear++)
            mix->mix(to + ear, 1, &(MixRow){ears[ear], &reverb->gains[row][ear]}, 1, block);
    }
}

void reverbs_add_tails(Output *output, Block block)
{
    const MixKernels *mix = output->engine->mix;
    FOR_EACH_BUSY(reverb, &output->reverbs)
    {
        if (output->buses.all[reverb->bus].is_held)
            continue;
        mix->scale(reverb->send, &reverb->input, block);
        splice_run(&reverb->splice, reverb->send, block.frames);
        if (is_idle(reverb) && mix->peak(reverb->send, block.frames) == 0)
            continue;
        (reverb->hall ? add_hall : add_network)(output, reverb,
                                                bus_open(output, reverb->bus, block), block);
    }
}

Frame reverbs_ring_frames(const Output *output)
{
    double rate = output->engine->config.rate, longest = 0;
    FOR_EACH_BUSY(reverb, &output->reverbs)
    {
        const ReverbSettings *settings = &reverb->traits.settings;
        double tail = reverb->hall ? hall_response(reverb->hall)->frames : settings->decay * rate;
        if (!is_idle(reverb) && !output->buses.all[reverb->bus].is_held)
            longest = MAX(longest, tail + settings->predelay * rate);
    }
    return llround(longest);
}
