#include <string.h>

#include "daemon/engine/state.h"

// The de-click takes two segments, and then the tails can go.
enum { HUSH_TICKS = 3 };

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

bool rooms_init(Rooms *rooms, const EngineConfig *config)
{
    find_spread(config->panner, rooms->spread);
    for (Room *room = rooms->all; room < rooms->all + ROOM_COUNT; room++) {
        room->layer = NO_SLOT;
        room->reverb = reverb_new(config->rate, config->simd);
        if (!room->reverb)
            return false;
    }
    return true;
}

void rooms_clear(Rooms *rooms)
{
    for (Room *room = rooms->all; room < rooms->all + ROOM_COUNT; room++)
        g_clear_pointer(&room->reverb, reverb_free);
}

void rooms_hush(Rooms *rooms)
{
    rooms->hush_ticks = rooms_are_idle(rooms) ? 0 : HUSH_TICKS;
}

bool rooms_are_idle(const Rooms *rooms)
{
    for (const Room *room = rooms->all; room < rooms->all + ROOM_COUNT; room++)
        if (room->layer != NO_SLOT && !reverb_is_idle(room->reverb))
            return false;
    return true;
}

static void lend_rooms(Engine *engine)
{
    Rooms *rooms = &engine->rooms;
    Room *room = rooms->all;
    for (int i = 0; i < engine->layers.near_count && rooms->busy < ROOM_COUNT; i++) {
        Layer *layer = &engine->layers.all[engine->layers.near[i]];
        if (layer->traits->emitter != NO_SLOT || layer->share <= 0 || layer->room != NO_SLOT)
            continue;
        while (room->layer != NO_SLOT)
            room++;
        room->layer = engine->layers.near[i];
        layer->room = (int32_t)(room - rooms->all);
        reverb_reset(room->reverb, layer->traits->reverb);
        rooms->busy++;
    }
}

static void tick_room(Engine *engine, Room *room)
{
    Layer *layer = &engine->layers.all[room->layer];
    if (layer->traits)
        room->settings = layer->traits->reverb;
    float input = sqrtf(layer->share) * glide_at(&layer->gain, engine->view.time);
    spline_aim(&room->input, input);
    if (engine->is_opening)
        room->input = spline_holding(input);
    if (engine->rooms.hush_ticks == 1)
        reverb_reset(room->reverb, room->settings);
    reverb_aim(room->reverb, room->settings);
    if (layer->share == 0 && spline_is_zero(&room->input) && reverb_is_idle(room->reverb)) {
        layer->room = room->layer = NO_SLOT;
        engine->rooms.busy--;
    }
}

void rooms_tick(Engine *engine)
{
    Rooms *rooms = &engine->rooms;
    float gain = rooms->hush_ticks ? 0 : bus_gain(engine, &engine->buses.all[BUS_MASTER]);
    spline_aim(&rooms->gain, gain);
    if (engine->is_opening)
        rooms->gain = spline_holding(gain);
    if (rooms->zones || rooms->busy) {
        layers_refresh(engine);
        lend_rooms(engine);
    }
    for (Room *room = rooms->all; room < rooms->all + ROOM_COUNT; room++)
        if (room->layer != NO_SLOT)
            tick_room(engine, room);
    rooms->hush_ticks -= rooms->hush_ticks > 0;
}

static void add_scaled(const Engine *engine, float *to, const float *from, Spline gain, Block block)
{
    engine->mix->mix(&to, 1, &(MixRow){from, &gain}, 1, block);
}

void rooms_add_tails(Engine *engine, float *const *channels, Block block)
{
    Rooms *rooms = &engine->rooms;
    if (!rooms_take_send(rooms))
        return;
    const float *send = channels[engine->channels];
    bool has_send = engine->mix->peak(send, block.frames) > 0;
    if (!has_send && rooms_are_idle(rooms))
        return;

    int count = MIN(engine->channels, REVERB_OUTPUTS);
    float *tails[REVERB_OUTPUTS];
    for (int i = 0; i < count; i++)
        tails[i] = memset(rooms->tails[i], 0, block.frames * sizeof(float));
    for (Room *room = rooms->all; room < rooms->all + ROOM_COUNT; room++) {
        bool is_fed = has_send && !spline_is_zero(&room->input);
        if (room->layer == NO_SLOT || (!is_fed && reverb_is_idle(room->reverb)))
            continue;
        memset(rooms->input, 0, block.frames * sizeof(float));
        add_scaled(engine, rooms->input, send, room->input, block);
        reverb_run(room->reverb, rooms->input, tails, count, block);
    }
    for (int channel = 0; channel < engine->channels; channel++) {
        float part = rooms->spread[channel];
        Spline gain = {rooms->gain.past * part, rooms->gain.present * part,
                       rooms->gain.future * part};
        add_scaled(engine, channels[channel], tails[channel % REVERB_OUTPUTS], gain, block);
    }
}
