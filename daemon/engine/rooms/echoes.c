#include "daemon/engine/rooms/echoes.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"
#include "daemon/engine/state.h"

// The rings hold at least this long, which is a detour of 170 m.
static const double LONGEST_SECONDS = 0.5;
static const float LOWS_BELOW_HZ = 560, HIGHS_ABOVE_HZ = 1800;
// For the filters to ring out.
static const float SETTLING_SECONDS = 0.03F;

static const Bed FIELD = {.kind = BED_AMBIX, .channels = FIRST_ORDER, .order = 1};
static const Basis UNTURNED = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static bool is_field(const Echoes *echoes)
{
    return echoes->rings[0].channel_count == FIRST_ORDER;
}

static size_t ring_floats(const EchoRing *ring)
{
    // The gap keeps the channels out of each other's cache sets.
    return ring->size + 17 * QUANTUM;
}

static void plan_channel(Echoes *echoes, const Output *output, int row)
{
    int rate = output->engine->config.rate;
    float gains[SPEAKERS_MAX] = {0};
    gains[row] = 1;
    if (is_field(echoes))
        panner_bed(output->panner, FIELD, row, &UNTURNED, gains);
    for (int i = 0; i < output->channels; i++)
        echoes->gains[row][i] = spline_holding(gains[i]);
    if (output->hrtf)
        binaural_reset_bed(&echoes->ears[row], output->hrtf, FIELD, row, &UNTURNED);
    lowpass_reset(&echoes->lows[row], LOWS_BELOW_HZ, rate);
    highpass_reset(&echoes->highs[row], HIGHS_ABOVE_HZ, rate);
}

bool echoes_init(Echoes *echoes, const Output *output)
{
    const Engine *engine = output->engine;
    int channels = output->channels <= 2 && !output->hrtf ? output->channels : FIRST_ORDER;
    int spare = engine->segment + ECHO_HISTORY;
    EchoRing ring = {
        .channel_count = channels,
        .size = 1 << g_bit_storage((gulong)(LONGEST_SECONDS * engine->config.rate) + spare)};
    echoes->kernels = SIMD_PICK(echo_kernels, engine->config.simd);
    echoes->settling = (int)(SETTLING_SECONDS * (float)engine->config.rate);
    echoes->longest = (float)(ring.size - spare);
    echoes->memory = memory_resident(BANDS * channels * ring_floats(&ring), sizeof(float));
    if (!echoes->memory)
        return false;
    for (int band = 0; band < BANDS; band++) {
        for (int row = 0; row < channels; row++)
            ring.channels[row] = echoes->memory + (band * channels + row) * ring_floats(&ring);
        echoes->rings[band] = ring;
    }
    for (int row = 0; row < channels; row++)
        plan_channel(echoes, output, row);
    return true;
}

void echoes_clear(Echoes *echoes)
{
    free(echoes->memory);
}

void echoes_pan(const Echoes *echoes, const Output *output, const Listener *listener, Vec3 way,
                float gains[ECHO_CHANNELS_MAX])
{
    const Engine *engine = output->engine;
    // Speakers that stand in the world do not turn with the listener.
    bool is_fixed = output->panner->rig.dbap;
    Vec3 local = basis_to_local(is_fixed ? &engine->config.world.axes : &listener->facing, way);
    Aim aim = {.direction = {(float)local.x, (float)local.y, (float)local.z}};
    if (is_field(echoes))
        return ambisonics_encode(aim.direction, 0, FIRST_ORDER, gains);
    if (is_fixed)
        aim.place = vec3_add(world_in_metres(&engine->config.world, listener->head), local);
    panner_point(output->panner, &aim, gains);
}

void echoes_add(Echoes *echoes, int band, const Echo *echo, const float *in, Block block)
{
    echoes->kernels->add(&echoes->rings[band], echo, in, block);
    int until = block.segment + echo->delay.lead + echoes->settling;
    echoes->pending[band] = MAX(echoes->pending[band], until);
}

// Moves what is due in a ring to its rows.
static void take(Echoes *echoes, int band, float **rows, Block block)
{
    const EchoRing *ring = &echoes->rings[band];
    for (int row = 0; row < ring->channel_count; row++) {
        float *due = ring->channels[row] + ring->head + block.first;
        rows[row] = memcpy(echoes->rows[band][row], due, block.frames * sizeof(float));
        memset(due, 0, block.frames * sizeof(float));
    }
}

static void add_colour(Echoes *echoes, const Engine *engine, int band, float *const *to,
                       Block block)
{
    int count = echoes->rings[band].channel_count;
    float *rows[ECHO_CHANNELS_MAX];
    Lowpass *lows[ECHO_CHANNELS_MAX];
    Highpass *highs[ECHO_CHANNELS_MAX];
    take(echoes, band, rows, block);
    for (int row = 0; row < count; row++) {
        lows[row] = &echoes->lows[row];
        highs[row] = &echoes->highs[row];
    }
    if (band == BAND_LOW)
        engine->lowpass->run(lows, (const float *const *)rows, rows, count, block);
    else
        engine->lowpass->run_highpass(highs, (const float *const *)rows, rows, count, block);
    for (int row = 0; row < count; row++)
        engine->mix->add(to[row], rows[row], block.frames);
}

static void play(Echoes *echoes, const Output *output, float *const *rows, float *const *to,
                 Block block)
{
    const MixKernels *mix = output->engine->mix;
    int count = echoes->rings[0].channel_count;
    MixRow plain[ECHO_CHANNELS_MAX];
    for (int row = 0; row < count; row++)
        plain[row] = (MixRow){rows[row], echoes->gains[row]};
    if (!output->hrtf)
        return mix->mix(to, output->channels, plain, count, block);
    float(*ears)[BLOCK_MAX] = echoes->rows[BAND_LOW];
    for (int row = 0; row < count; row++) {
        binaural_run(&echoes->ears[row], output->hrtf, rows[row], ears[0], ears[1], block);
        for (int ear = 0; ear < EARS; ear++)
            mix->mix(to + ear, 1, &(MixRow){ears[ear], &echoes->gains[row][ear]}, 1, block);
    }
}

void echoes_run(Echoes *echoes, const Output *output, float *const *to, Block block)
{
    float *rows[ECHO_CHANNELS_MAX] = {0};
    take(echoes, BAND_MID, rows, block);
    for (int band = 0; band < BANDS; band++)
        if (band != BAND_MID && echoes->pending[band] > 0)
            add_colour(echoes, output->engine, band, rows, block);
    play(echoes, output, rows, to, block);
    for (int band = 0; band < BANDS && block.first + block.frames == block.segment; band++) {
        EchoRing *ring = &echoes->rings[band];
        ring->head = (ring->head + block.segment) & (ring->size - 1);
        echoes->pending[band] = MAX(echoes->pending[band] - block.segment, 0);
    }
}

void echoes_drop(Echoes *echoes)
{
    const EchoRing *ring = &echoes->rings[0];
    memset(echoes->memory, 0, BANDS * ring->channel_count * ring_floats(ring) * sizeof(float));
}
