#include "daemon/engine/output/rooms.h"

#include <string.h>

#include "daemon/engine/state.h"

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define FOR_EACH_BUSY(room, rooms)                                                               \
    for (typeof(&(rooms)->all[0]) room = (rooms)->all; room < (rooms)->all + ROOM_COUNT; room++) \
        if (room->layer != NO_SLOT)
// NOLINTEND(bugprone-macro-parentheses)

static void find_spread(const Panner *panner, float *spread)
{
    if (!layout_is_ambix(panner->rig.layout)) {
        panner_bed(panner, BED_SURROUNDING, 0, 1, NULL, spread);
        return;
    }
    // In a diffuse field, an SN3D harmonic of order n has 1 / (2n + 1) of the power of the first.
    for (int channel = 0; channel < panner_channels(panner); channel++)
        spread[channel] = 1 / sqrtf(2 * floorf(sqrtf((float)channel)) + 1);
}

bool rooms_init(Output *output)
{
    Rooms *rooms = &output->rooms;
    find_spread(output->panner, rooms->spread);
    for (Room *room = rooms->all; room < rooms->all + ROOM_COUNT; room++) {
        room->layer = NO_SLOT;
        room->reverb = reverb_new(output->engine->config.rate, output->engine->config.simd);
        if (!room->reverb)
            return false;
    }
    return true;
}

void rooms_clear(Rooms *rooms)
{
    for (Room *room = rooms->all; room < rooms->all + ROOM_COUNT; room++) {
        reverb_free(room->reverb);
        loan_free(LOAN_HALL, room->owns_hall ? room->hall : NULL);
    }
}

void rooms_set_hall(Output *output, uint32_t layer, Hall *hall)
{
    Share *share = &output->shares.all[layer];
    Room *room = share->room == NO_SLOT ? NULL : &output->rooms.all[share->room];
    if (room && share->hall && room->hall == share->hall)
        room->owns_hall = true;
    else
        engine_return_loan(output->engine, LOAN_HALL, share->hall);
    share->hall = hall;
}

static bool is_idle(const Room *room)
{
    return room->hall ? hall_is_idle(room->hall) : reverb_is_idle(room->reverb);
}

static void change_hall(Output *output, Room *room, Hall *hall)
{
    if (room->owns_hall)
        engine_return_loan(output->engine, LOAN_HALL, room->hall);
    room->owns_hall = false;
    room->hall = hall;
    if (hall)
        hall_reset(hall);
    reverb_reset(room->reverb, room->traits.reverb);
}

static int hall_channels(const Room *room)
{
    return room->hall ? hall_response(room->hall)->channels : 1;
}

static BedKind bed_of(const Room *room)
{
    return hall_channels(room) == FIRST_ORDER ? BED_AMBIX : BED_SURROUNDING;
}

static bool is_binaural(const Output *output, const Room *room)
{
    return panner_bed_is_binaural(output->panner, bed_of(room), hall_channels(room));
}

static void aim_gains(Output *output, Room *room, bool at_once)
{
    const Basis *bearing = &output->listeners[0]->bearing;
    for (int row = 0, rows = hall_channels(room); row < rows; row++) {
        float gains[SPEAKERS_MAX];
        if (room->hall)
            panner_bed(output->panner, bed_of(room), row, rows, bearing, gains);
        else
            memcpy(gains, output->rooms.spread, output->channels * sizeof(float));
        if (room->traits.restricted & bit_of(output->index))
            output_restrict(output, &room->traits.speakers, gains);
        for (int channel = 0; channel < output->channels; channel++)
            spline_move(&room->gains[row][channel], gains[channel] * room->presence.future,
                        at_once);
        if (is_binaural(output, room))
            (at_once ? binaural_reset_bed : binaural_aim_bed)(&room->ears[row], output->hrtf,
                                                              BED_AMBIX, row, rows, bearing);
    }
}

static void lend_rooms(Output *output)
{
    Rooms *rooms = &output->rooms;
    Room *room = rooms->all;
    for (int i = 0; i < output->shares.near_count && rooms->busy < ROOM_COUNT; i++) {
        int layer = output->shares.near[i];
        const LayerTraits *traits = output->engine->layers.all[layer].traits;
        Share *share = &output->shares.all[layer];
        if (traits->emitter != NO_SLOT || share->share <= 0 || share->room != NO_SLOT)
            continue;
        while (room->layer != NO_SLOT)
            room++;
        share->room = (int32_t)(room - rooms->all);
        room->layer = layer;
        room->traits = traits->room;
        room->bus = traits->room.bus;
        room->presence = spline_holding(1);
        change_hall(output, room, share->hall);
        aim_gains(output, room, true);
        rooms->busy++;
    }
}

static void follow_changes(Output *output, Room *room, const Share *share)
{
    bool drops_tail = room->hall != share->hall || output->hush_ticks;
    if (spline_is_zero(&room->presence)) {
        room->bus = room->traits.bus;
        if (drops_tail) {
            change_hall(output, room, share->hall);
            aim_gains(output, room, true);
        }
    }
    bool must_fade = room->hall != share->hall || room->bus != room->traits.bus ||
                     (output->hush_ticks && !is_idle(room));
    spline_aim(&room->presence, !must_fade);
}

static void tick_room(Output *output, Room *room)
{
    Engine *engine = output->engine;
    const Layer *layer = &engine->layers.all[room->layer];
    Share *share = &output->shares.all[room->layer];
    if (layer->traits)
        room->traits = layer->traits->room;
    follow_changes(output, room, share);
    bool is_paused = bus_view(output, room->bus)->is_paused;
    float input = sqrtf(share->share) * glide_at(&layer->gain, engine->view.time);
    spline_move(&room->input, is_paused ? 0 : input * room->presence.future, engine->is_opening);
    aim_gains(output, room, false);
    if (room->hall)
        hall_aim(room->hall, room->traits.reverb.predelay);
    else
        reverb_aim(room->reverb, room->traits.reverb);
    if (share->share == 0 && spline_is_zero(&room->input) && is_idle(room)) {
        change_hall(output, room, NULL);
        share->room = room->layer = NO_SLOT;
        output->rooms.busy--;
    } else if (output->rooms.senders || !is_idle(room)) {
        bus_wake(output, room->bus);
    }
}

void rooms_wake_buses(Output *output)
{
    FOR_EACH_BUSY(room, &output->rooms)
    bus_wake(output, room->bus);
}

static void mark_buses(Output *output)
{
    Bus *buses = output->buses.all;
    for (int slot = 0; slot < output->engine->desk.bus_count; slot++)
        buses[slot].rooms_within = 0;
    FOR_EACH_BUSY(room, &output->rooms)
    for (int slot = room->bus; slot != NO_SLOT; slot = buses[slot].settings->traits->parent)
        buses[slot].rooms_within |= 1 << (room - output->rooms.all);
}

void rooms_tick(Output *output)
{
    if (!output->engine->layers.reverbs && !output->rooms.busy)
        return;
    shares_refresh(output);
    lend_rooms(output);
    FOR_EACH_BUSY(room, &output->rooms)
    tick_room(output, room);
    mark_buses(output);
}

void rooms_begin_block(Rooms *rooms, Block block)
{
    FOR_EACH_BUSY(room, rooms)
    memset(room->send, 0, block.frames * sizeof(float));
}

static void add_reverb(Output *output, Room *room, float *const *to, Block block)
{
    float *tails[SPEAKERS_MAX];
    for (int channel = 0; channel < output->channels; channel++)
        tails[channel] = memset(output->rooms.tails[channel], 0, block.frames * sizeof(float));
    reverb_run(room->reverb, room->send, tails, output->channels, block);
    for (int channel = 0; channel < output->channels; channel++)
        output->engine->mix->mix(to + channel, 1,
                                 &(MixRow){tails[channel], &room->gains[0][channel]}, 1, block);
}

static void add_hall(Output *output, Room *room, float *const *to, Block block)
{
    const MixKernels *mix = output->engine->mix;
    float(*rows)[BLOCK_MAX] = output->rooms.tails, (*ears)[BLOCK_MAX] = rows + HALL_CHANNELS_MAX;
    hall_run(room->hall, room->send, (float *[]){rows[0], rows[1], rows[2], rows[3]}, block);
    for (int row = 0; row < hall_channels(room); row++) {
        if (!is_binaural(output, room)) {
            mix->mix(to, output->channels, &(MixRow){rows[row], room->gains[row]}, 1, block);
            continue;
        }
        binaural_run(&room->ears[row], output->hrtf, rows[row], ears[0], ears[1], block);
        for (int ear = 0; ear < EARS; ear++)
            mix->mix(to + ear, 1, &(MixRow){ears[ear], &room->gains[row][ear]}, 1, block);
    }
}

void rooms_add_tails(Output *output, Block block)
{
    const MixKernels *mix = output->engine->mix;
    FOR_EACH_BUSY(room, &output->rooms)
    {
        if (output->buses.all[room->bus].is_held)
            continue;
        mix->scale(room->send, &room->input, block);
        if (is_idle(room) && mix->peak(room->send, block.frames) == 0)
            continue;
        (room->hall ? add_hall : add_reverb)(output, room, bus_open(output, room->bus, block),
                                             block);
    }
}

Frame rooms_ring_frames(const Output *output)
{
    double rate = output->engine->config.rate, longest = 0;
    FOR_EACH_BUSY(room, &output->rooms)
    {
        const ReverbSettings *settings = &room->traits.reverb;
        double tail = room->hall ? hall_response(room->hall)->frames : settings->decay * rate;
        if (!is_idle(room) && !output->buses.all[room->bus].is_held)
            longest = MAX(longest, tail + settings->predelay * rate);
    }
    return llround(longest);
}
