#include "daemon/engine/rooms/rooms.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"
#include "daemon/engine/state.h"

static void dispose(void *loan)
{
    Rooms *rooms = loan;
    chambers_clear(&rooms->chambers);
    echoes_clear(&rooms->echoes);
    free(rooms->all);
    free(rooms);
}

Disposable *engine_make_rooms(const Engine *engine, int output)
{
    Rooms *rooms = memory_resident(1, sizeof(Rooms));
    if (!rooms)
        return NULL;
    // Beyond one for each voice, there are some for those that are fading out.
    int count = engine->config.voices + MIN(engine->config.voices, 256) + 16;
    rooms->loan.dispose = dispose;
    rooms->all = memory_resident(count, sizeof(Excitation));
    if (!rooms->all || !chambers_init(&rooms->chambers, &engine->config) ||
        !echoes_init(&rooms->echoes, &engine->outputs[output])) {
        dispose(rooms);
        return NULL;
    }
    for (int i = count - 1; i >= 0; i--) {
        rooms->all[i].next = rooms->free;
        rooms->free = &rooms->all[i];
    }
    return &rooms->loan;
}

static void aim_gain(Output *output, bool at_once)
{
    const Engine *engine = output->engine;
    Rooms *rooms = output->rooms;
    float gain = db_to_gain(glide_at(&engine->acoustics.db, engine->view.time));
    spline_move(&rooms->gain, gain * rooms->presence.future, at_once);
    bus_wake(output, rooms->bus);
}

void rooms_wake(Output *output)
{
    Rooms *rooms = output->rooms;
    // A query may have woken them before the last command of this moment.
    if (rooms->is_awake && rooms->woke_at != output->engine->moment)
        return;
    rooms->is_awake = true;
    rooms->is_hushed = false;
    rooms->woke_at = output->engine->moment;
    rooms->bus = output->engine->acoustics.bus;
    rooms->presence = spline_holding(1);
    aim_gain(output, true);
}

void rooms_hush(Output *output)
{
    if (output->rooms)
        output->rooms->is_hushed = output->rooms->is_awake && !output->engine->is_opening;
}

bool rooms_take_tails(Output *output, Output *from)
{
    if (!output->rooms || !from->rooms || !from->rooms->is_awake)
        return false;
    rooms_wake(output);
    chambers_take_tails(output, from);
    return true;
}

static void follow_changes(Output *output)
{
    Rooms *rooms = output->rooms;
    uint16_t bus = output->engine->acoustics.bus;
    if (spline_is_zero(&rooms->presence)) {
        rooms->bus = bus;
        if (rooms->is_hushed) {
            chambers_drop_tails(&rooms->chambers);
            echoes_drop(&rooms->echoes);
        }
        rooms->is_hushed = false;
    }
    spline_aim(&rooms->presence, rooms->bus == bus && !rooms->is_hushed);
}

void rooms_tick(Output *output)
{
    Rooms *rooms = output->rooms;
    if (!rooms || !rooms->is_awake)
        return;
    follow_changes(output);
    for (Excitation *each = rooms->first, *next; each; each = next) {
        next = each->next;
        excitation_tick(output, each);
    }
    rooms->is_awake =
        chambers_tick(output, &rooms->chambers) || rooms->first || echoes_pending(&rooms->echoes);
    if (rooms->is_awake)
        aim_gain(output, false);
}

// Its voice's channels, as one.
static void read_mono(Output *output, const Excitation *excitation, float *to, Block block)
{
    const Path *path = excitation->voice->path;
    int channels = path->source->channels;
    if (channels == 1) {
        const float *in = mixer_read(path, 0, to, block);
        if (in != to)
            memcpy(to, in, block.frames * sizeof(float));
        return;
    }
    memset(to, 0, block.frames * sizeof(float));
    for (int channel = 0; channel < channels; channel++) {
        Spline share = spline_holding(bed_mono_share(path->bed, channel));
        const float *in = mixer_read(path, channel, output->rooms->sums[0], block);
        output->engine->mix->mix(&to, 1, &(MixRow){in, &share}, 1, block);
    }
}

static void filter_group(Output *output, Excitation *const *group, int count, Block block)
{
    Lowpass *lowpasses[MIX_GROUP];
    Highpass *highpasses[MIX_GROUP];
    float *lows[MIX_GROUP], *highs[MIX_GROUP];
    int low_count = 0, high_count = 0;
    for (int i = 0; i < count; i++) {
        lowpasses[low_count] = &group[i]->lowpass;
        highpasses[high_count] = &group[i]->highpass;
        lows[low_count] = highs[high_count] = output->rooms->rows[i] + ECHO_HISTORY;
        low_count += group[i]->is_lowpassed;
        high_count += group[i]->is_highpassed;
    }
    const LowpassKernels *kernels = output->engine->lowpass;
    kernels->run_highpass(highpasses, (const float *const *)highs, highs, high_count, block);
    kernels->run(lowpasses, (const float *const *)lows, lows, low_count, block);
}

static void mix_group(Output *output, Excitation *const *group, int count, float *const *sends,
                      Block block)
{
    Rooms *rooms = output->rooms;
    MixRow rows[MIX_GROUP];
    filter_group(output, group, count, block);
    for (int i = 0; i < count; i++) {
        Excitation *excitation = group[i];
        float *row = memcpy(rooms->rows[i], excitation->history, sizeof excitation->history);
        rows[i] = (MixRow){row + ECHO_HISTORY, excitation->sends};
        reflections_add(&excitation->reflections, &rooms->echoes, row + ECHO_HISTORY, block);
        memcpy(excitation->history, row + block.frames, sizeof excitation->history);
    }
    output->engine->mix->mix(sends, CHAMBERS, rows, count, block);
}

static void excite(Output *output, Block block)
{
    Rooms *rooms = output->rooms;
    float *sends[CHAMBERS];
    for (int i = 0; i < CHAMBERS; i++)
        sends[i] = memset(rooms->chambers.all[i].send, 0, block.frames * sizeof(float));
    Excitation *group[MIX_GROUP];
    int count = 0;
    for (Excitation *each = rooms->first; each; each = each->next) {
        read_mono(output, each, rooms->rows[count] + ECHO_HISTORY, block);
        group[count++] = each;
        if (count == MIX_GROUP || !each->next) {
            mix_group(output, group, count, sends, block);
            count = 0;
        }
    }
}

void rooms_mix(Output *output, Block block)
{
    Rooms *rooms = output->rooms;
    if (!rooms || !rooms->is_awake || output->buses.all[rooms->bus].is_held)
        return;
    excite(output, block);
    float *sums[SPEAKERS_MAX];
    for (int i = 0; i < output->channels; i++)
        sums[i] = memset(rooms->sums[i], 0, block.frames * sizeof(float));
    echoes_run(&rooms->echoes, output, sums, block);
    chambers_run(output, &rooms->chambers, sums, block);
    float *const *to = bus_open(output, rooms->bus, block);
    for (int i = 0; i < output->channels; i++)
        output->engine->mix->mix(to + i, 1, &(MixRow){sums[i], &rooms->gain}, 1, block);
}

Frame rooms_ring_frames(const Output *output)
{
    const Rooms *rooms = output->rooms;
    if (!rooms || !rooms->is_awake || output->buses.all[rooms->bus].is_held)
        return 0;
    Frame tails =
        llroundf(chambers_ring_seconds(&rooms->chambers) * output->engine->view.scale.rate);
    return MAX(tails, echoes_pending(&rooms->echoes));
}
